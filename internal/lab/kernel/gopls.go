package kernel

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode/utf16"
)

// gopls holds a quarter of a gigabyte, so a kernel starts it when a completion
// is first asked for, and stops it when the user has moved on.
const (
	goplsIdle     = 10 * time.Minute // without any request
	goplsYield    = 5 * time.Second  // without a request, once another notebook has had one
	goplsInterval = time.Second      // between two looks at these
)

// GoplsLease decides when a kernel's gopls runs.
type GoplsLease struct {
	// Start and Stop are never called while gopls is in use.
	Start, Stop func()

	mu       sync.Mutex
	running  bool
	lastUsed time.Time
}

// lastUseFile is touched by whichever of the user's kernels has a request.
func lastUseFile() string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "tnkit", "last-completion")
}

// Use makes gopls run, at least until done is called.
func (l *GoplsLease) Use() (done func()) {
	l.mu.Lock()
	touch := func() { // without the file, a gopls only stops later
		_ = os.MkdirAll(filepath.Dir(lastUseFile()), 0o700)
		_ = os.WriteFile(lastUseFile(), []byte{'\n'}, 0o600)
		l.lastUsed = time.Now()
		_ = os.Chtimes(lastUseFile(), l.lastUsed, l.lastUsed)
	}
	touch()
	if !l.running {
		l.running = true
		l.Start()
		go l.expire()
	}
	return func() {
		touch()
		l.mu.Unlock()
	}
}

func (l *GoplsLease) expire() {
	for running := true; running; {
		time.Sleep(goplsInterval)
		l.mu.Lock()
		info, err := os.Stat(lastUseFile())
		overtaken := err == nil && info.ModTime().After(l.lastUsed)
		if idle := time.Since(l.lastUsed); idle > goplsIdle || overtaken && idle > goplsYield {
			l.Stop()
			l.running, running = false, false
		}
		l.mu.Unlock()
	}
}

// UTF16Column converts a column in bytes, on a line of the file, to the units of UTF-16 in which gopls counts.
func UTF16Column(file string, line, column int) int {
	text, _ := os.ReadFile(file) // gopls says why it is unreadable
	lines := strings.Split(string(text), "\n")
	if line < 0 || line >= len(lines) || column > len(lines[line]) {
		return column
	}
	return len(utf16.Encode([]rune(lines[line][:column])))
}
