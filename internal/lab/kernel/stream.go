package kernel

import (
	"io"
	"slices"
	"sync"
	"time"
	"unicode/utf8"
)

// A front end redraws a cell's whole output for every message, so text is sent
// at most five times a second, as IPython does. A program that prints more than
// batchSize in that time waits, which keeps it below the megabyte a second at
// which Jupyter's server starts to drop output.
const (
	batchInterval = 200 * time.Millisecond
	batchSize     = 128 << 10
)

// Output gathers what a program prints into few messages. The zero value is ready to use.
type Output struct {
	mu       sync.Mutex
	pending  []printed
	size     int
	lastSent time.Time
	timer    *time.Timer
}

// printed is the text that waits for one stream.
type printed struct {
	stream *io.Writer
	text   []byte
}

// Copy passes a stream on until it ends.
func (o *Output) Copy(to io.Writer, from io.Reader) (written int64, err error) {
	defer o.Flush()
	buffer := make([]byte, batchSize/4)
	for held := 0; ; {
		n, err := from.Read(buffer[held:])
		written += int64(n)
		n += held
		whole := n
		if err == nil {
			whole = wholeRunes(buffer[:n])
		}
		time.Sleep(o.add(&to, buffer[:whole]))
		held = copy(buffer, buffer[whole:n])
		if err == io.EOF {
			return written, nil
		} else if err != nil {
			return written, err
		}
	}
}

// wholeRunes returns the length of text without a last character that is cut short.
func wholeRunes(text []byte) int {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRune(text[i:]) {
				return i
			}
			break
		}
	}
	return len(text)
}

// add queues text, and returns how long the stream should wait before it reads on.
func (o *Output) add(stream *io.Writer, text []byte) (pause time.Duration) {
	if len(text) == 0 {
		return 0
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	i := slices.IndexFunc(o.pending, func(p printed) bool { return p.stream == stream })
	if i < 0 {
		i, o.pending = len(o.pending), append(o.pending, printed{stream: stream})
	}
	o.pending[i].text = append(o.pending[i].text, text...)
	o.size += len(text)
	due := time.Until(o.lastSent.Add(batchInterval))
	switch {
	case o.timer != nil: // a batch is on its way
	case due <= 0:
		o.send()
	default:
		o.timer = time.AfterFunc(due, o.Flush)
	}
	if o.size >= batchSize {
		return max(due, time.Millisecond)
	}
	return 0
}

// Flush sends what has gathered, as it must be before a figure is shown.
func (o *Output) Flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.send()
}

func (o *Output) send() {
	for _, p := range o.pending {
		_, _ = (*p.stream).Write(p.text) // GoNB's streams log their own failures
		o.lastSent = time.Now()
	}
	if o.timer != nil {
		o.timer.Stop()
	}
	o.pending, o.size, o.timer = nil, 0, nil
}
