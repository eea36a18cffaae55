package display

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/notebook"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Progress shows a bar for work that lasts more than a second, until stop is
// called, which removes it. It asks fraction, from another goroutine, for the
// finished share between 0 and 1.
//
// Outside a notebook the bar goes to standard error, if that is a terminal.
func Progress(title string, fraction func() float64) (stop func()) {
	return progress(title, fraction, time.Second)
}

var onTerminal = func() bool {
	info, err := os.Stderr.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("TERM") != "dumb"
}

func progress(title string, fraction func() float64, delay time.Duration) (stop func()) {
	var bar progressBar
	switch {
	case inNotebook():
		bar = newSlot()
	case onTerminal():
		bar = terminalBar{}
	default:
		return func() {}
	}
	start, done := time.Now(), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for wait, shown := delay, false; ; wait, shown = delay/4, true {
			select {
			case <-done:
				if shown {
					bar.clear()
				}
				return
			case <-time.After(wait):
				share, status := min(fraction(), 1), time.Since(start).Truncate(time.Second).String()
				if share > 0 {
					status = fmt.Sprintf("%d%%, %s", int(100*share), status)
				} else {
					share = 0 // NaN too
				}
				bar.advance(title, share, status)
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		running.Wait()
	})
}

type progressBar interface {
	advance(title string, share float64, status string)
	clear()
}

func (s slot) advance(title string, share float64, status string) {
	value := ""
	if share > 0 { // without a value the bar only shows that something is happening
		value = ` value="` + canvas.Decimal(share) + `"`
	}
	s.send(notebook.Output{
		HTML: fmt.Sprintf(`<div %s>%s <progress%s></progress> %s</div>`, literal, escape(title), value, status),
		Text: words.Printable(title) + " " + status,
	})
}

type terminalBar struct{}

const eraseLine = "\r\x1b[K"

func (terminalBar) advance(title string, share float64, status string) {
	const titleWidth, cells = 36, 24 // with the status, they fit in 80 columns
	title, bar := words.Shorten(words.Printable(title), titleWidth), strings.Repeat("=", int(share*cells))
	fmt.Fprintf(stderr, "%s%s [%-*s] %s", eraseLine, title, cells, bar, status)
}

func (terminalBar) clear() { fmt.Fprint(stderr, eraseLine) }
