package cellenv

import (
	"os"
	"path/filepath"
)

// These variables name folders that the kernel provides for its cells.
const (
	// KeptEnv names the folder in which slow values wait for later cells.
	KeptEnv = "TNKIT_KERNEL_KEPT"
	// MailboxEnv names the [Mailbox].
	MailboxEnv = "TNKIT_KERNEL_MAILBOX"
)

// Mailbox is a folder through which the kernel speaks to the running cell. Each
// file is an address and holds the newest message for it, so a slow reader skips
// the older ones. The kernel empties the folder between cells.
type Mailbox string

// The kernel opens these addresses itself, to say how the cell stands in its queue.
const (
	// Followed means that another cell waits for this one.
	Followed = "followed"
	// Waited means that this cell was sent together with earlier ones, as by Run All.
	Waited = "waited"
)

// path keeps an address inside the folder, wherever it comes from.
func (m Mailbox) path(address string) string {
	return filepath.Join(string(m), "to-"+filepath.Base(address))
}

// Open begins to accept messages for an address.
func (m Mailbox) Open(address string) error { return os.WriteFile(m.path(address), nil, 0o600) }

// Close ends that.
func (m Mailbox) Close(address string) error { return os.Remove(m.path(address)) }

// IsOpen reports whether the address accepts messages.
func (m Mailbox) IsOpen(address string) bool {
	_, err := os.Stat(m.path(address))
	return err == nil
}

// Deliver replaces the message at an address, and reports whether that is open.
func (m Mailbox) Deliver(address, message string) bool {
	draft := filepath.Join(string(m), "draft")
	return m.IsOpen(address) &&
		os.WriteFile(draft, []byte(message), 0o600) == nil && os.Rename(draft, m.path(address)) == nil
}

// Read returns the newest message at an address, or "" if there is none.
func (m Mailbox) Read(address string) string {
	message, _ := os.ReadFile(m.path(address))
	return string(message)
}

// Empty closes every address.
func (m Mailbox) Empty() error {
	if err := os.RemoveAll(string(m)); err != nil {
		return err
	}
	return os.Mkdir(string(m), 0o700)
}
