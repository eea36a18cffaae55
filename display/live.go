package display

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/signal"
	"time"

	"github.com/tnkit/tnkit/display/internal/notebook"
)

// Live shows controls and a figure that is redrawn in place when one of them
// moves. draw gets the settings by name. The cell runs until the reader presses
// Stop, interrupts it, runs another cell or leaves the page; the controls then go
// and the last figure stays.
//
// Where nobody can move a control, as under "tnkit run" or nbconvert, outside a
// notebook, or while other cells wait, Live shows the first figure and returns.
func Live(controls []Control, draw func(settings map[string]float64) Figure) {
	settings, err := firstSettings(controls)
	if err != nil {
		Show(Failure(err))
		return
	}
	live := liveFigure{controls: controls, draw: draw, settings: settings, last: draw(maps.Clone(settings))}
	if live.last.err != nil || !inNotebook() {
		Show(live.last)
		return
	}
	panel := newSlot()
	listener, err := notebook.Listen(string(panel))
	if err != nil {
		Show(farewell(err), live.last)
		return
	}
	defer listener.Close()
	interrupt, release := onInterrupt()
	defer release()

	live.screen = newSlot()
	panel.send(notebook.Output{HTML: form(controls, string(panel), listener.Kernel)})
	live.screen.flash(live.last)
	err = live.follow(interrupt, listener)
	live.screen.show(live.last)
	if note := farewell(err); note.body != nil {
		panel.show(note)
	} else {
		panel.clear()
	}
}

// onInterrupt is replaced by tests, whose clock cannot be used together with signals.
var onInterrupt = func() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt)
}

type liveFigure struct {
	controls []Control
	draw     func(settings map[string]float64) Figure
	settings map[string]float64
	last     Figure // the last that did not fail
	screen   slot
}

// batchPatience is how long the last cell of Run All waits for a control to move.
const batchPatience = 20 * time.Second

var errUntouched = errors.New("no control has moved")

// follow redraws the figure until the reader presses Stop, or returns why else it ended.
func (l *liveFigure) follow(interrupt context.Context, listener *notebook.Listener) error {
	start, attended := time.Now(), !listener.InBatch()
	for attended || time.Since(start) < batchPatience {
		text, err := listener.Next(interrupt)
		if err != nil {
			return err
		}
		var m message
		if json.Unmarshal([]byte(text), &m) != nil {
			continue
		}
		if next := m.settings(l.controls); next != nil && !maps.Equal(next, l.settings) {
			l.settings, attended = next, true
			drawn := l.draw(maps.Clone(next))
			l.screen.flash(drawn)
			if drawn.err == nil {
				l.last = drawn
			}
		}
		if m.Stop {
			return nil
		}
	}
	return errUntouched
}

// farewell says why there are no controls. It is empty where the reader knows, or where there is no reader.
func farewell(err error) Figure {
	switch {
	case errors.Is(err, notebook.ErrNeverHeard):
		return Text("No browser answered, so there are no controls. They work in JupyterLab.")
	case errors.Is(err, notebook.ErrFellSilent):
		return Text("The connection to the controls was lost. Run this cell again to use them.")
	case errors.Is(err, notebook.ErrOthersWait), errors.Is(err, errUntouched):
		return Text("Run this cell by itself to use its controls.")
	}
	return Figure{}
}

// message is the state of all the controls.
type message struct {
	Values []float64
	Stop   bool
}

// settings returns nil unless the message fits the controls.
func (m message) settings(controls []Control) map[string]float64 {
	if len(m.Values) != len(controls) {
		return nil
	}
	moved := make([]Control, len(controls))
	for i, c := range controls {
		c.Value = m.Values[i]
		moved[i] = c
	}
	settings, _ := firstSettings(moved)
	return settings
}

// flash shows a figure that is soon replaced, without the time that a PNG takes.
// Its height is held, so that the page does not jump while pictures load.
func (s slot) flash(f Figure) {
	if f.err != nil {
		f = Text(f.String())
	}
	out := page{fleeting: true}
	_, h := f.extent()
	out.printf(`<div %s style="min-height:%.0fpx">`, literal, h)
	out.figure(f)
	s.send(notebook.Output{HTML: out.String() + `</div>`})
}
