package notebook

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
)

// These are the reasons why no further message comes.
var (
	ErrNoBrowser   = errors.New("no browser can reach the cell")
	ErrNeverHeard  = errors.New("no browser has answered")
	ErrFellSilent  = errors.New("the browser has stopped answering")
	ErrOthersWait  = errors.New("another cell waits")
	ErrInterrupted = errors.New("the cell was interrupted")
)

const (
	// firstWait allows for a distant server and a busy machine.
	firstWait = 45 * time.Second
	// longestSilence allows for a connection that drops and comes back. A browser speaks every second.
	longestSilence = 20 * time.Second
	// pollInterval is less than a frame of the screen.
	pollInterval = 10 * time.Millisecond
)

// A Listener receives what a script in the front end sends to one address.
type Listener struct {
	// Kernel is the id under which the Jupyter server knows the kernel.
	Kernel string

	mailbox  cellenv.Mailbox
	address  string
	last     string
	deadline time.Time
}

// Listen opens an address until the listener is closed.
func Listen(address string) (*Listener, error) {
	l := &Listener{
		Kernel:  os.Getenv(protocol.GONB_JUPYTER_KERNEL_ID_ENV), // it is empty unless a server started the kernel
		mailbox: cellenv.Mailbox(os.Getenv(cellenv.MailboxEnv)), address: address, deadline: time.Now().Add(firstWait),
	}
	switch {
	case l.Kernel == "" || l.mailbox == "" || cellenv.Headless():
		return nil, ErrNoBrowser
	case l.mailbox.IsOpen(cellenv.Followed):
		return nil, ErrOthersWait
	}
	return l, l.mailbox.Open(address)
}

// Close tells the script, at its next message, that nobody listens.
func (l *Listener) Close() { _ = l.mailbox.Close(l.address) } // the kernel closes it after the cell in any case

// InBatch reports whether the cell was sent together with earlier ones, as by Run All.
func (l *Listener) InBatch() bool { return l.mailbox.IsOpen(cellenv.Waited) }

// Next waits for a new message and returns the newest, so that drawing never lags behind a slider.
func (l *Listener) Next(interrupt context.Context) (string, error) {
	for ; ; time.Sleep(pollInterval) {
		switch message := l.mailbox.Read(l.address); {
		case interrupt.Err() != nil:
			return "", ErrInterrupted
		case message != l.last:
			l.last, l.deadline = message, time.Now().Add(longestSilence)
			return message, nil
		case l.mailbox.IsOpen(cellenv.Followed):
			return "", ErrOthersWait
		case time.Now().Before(l.deadline):
		case l.last == "":
			return "", ErrNeverHeard
		default:
			return "", ErrFellSilent
		}
	}
}
