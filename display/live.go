package display

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui/comms"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
)

// Control is a setting of [Live]: a slider from Min to Max, a list if it has
// Choices, and otherwise a box to type a number in.
type Control struct {
	Name string
	// Value is the setting to begin with. That of a list is a position in Choices.
	Value    float64
	Min, Max float64
	// Step is the spacing of the settings; 0 means 1.
	Step    float64
	Choices []string
}

func (c Control) check() error {
	switch {
	case !finite(c.Value+c.Min+c.Max+c.Step) || c.Min > c.Max || c.Step < 0:
		return fmt.Errorf("the control %q cannot run from %g to %g in steps of %g and stand at %g", c.Name, c.Min, c.Max, c.Step, c.Value)
	case len(c.Choices) > 0 && (c.Value != math.Trunc(c.Value) || c.Value < 0 || c.Value >= float64(len(c.Choices))):
		return fmt.Errorf("the control %q has choices 0 to %d, not %g", c.Name, len(c.Choices)-1, c.Value)
	case c.Min < c.Max && (c.Value < c.Min || c.Value > c.Max):
		return fmt.Errorf("the control %q runs from %g to %g and cannot stand at %g", c.Name, c.Min, c.Max, c.Value)
	}
	return nil
}

// Live shows controls and a figure that is redrawn in place when one of them
// moves. draw gets the settings by name. The cell runs until the reader presses
// Stop or interrupts it; the controls then go and the last figure stays.
//
// Where nobody can move a control, as under "tnkit run" or nbconvert or outside
// a notebook, Live shows the first figure and returns.
func Live(controls []Control, draw func(settings map[string]float64) Figure) {
	settings, err := firstSettings(controls)
	if err != nil {
		Show(Failure(err))
		return
	}
	f := draw(maps.Clone(settings))
	// A kernel without an id was not started by a server, so no browser can reach it.
	if f.err != nil || !inNotebook() || cellenv.Headless() || os.Getenv(protocol.GONB_JUPYTER_KERNEL_ID_ENV) == "" {
		Show(f)
		return
	}
	interrupt, release := signal.NotifyContext(context.Background(), os.Interrupt)
	defer release()
	panel, screen := newSlot(), newSlot()
	panel.sendHTML(form(controls, string(panel)))
	screen.flash(f)
	inbox := &inbox{arrived: make(chan struct{}, 1)}
	listen(string(panel), inbox.receive)

	answered := inbox.await(interrupt)
	for answered && interrupt.Err() == nil {
		m := inbox.read()
		if next := m.settings(controls); next != nil && !maps.Equal(next, settings) {
			settings = next
			drawn := draw(maps.Clone(settings))
			if screen.flash(drawn); drawn.err == nil {
				f = drawn
			}
		}
		if m.Stop {
			break
		}
		select {
		case <-inbox.arrived:
		case <-interrupt.Done():
		}
	}
	screen.show(f)
	if answered || interrupt.Err() != nil {
		panel.clear()
	} else {
		panel.show(Text("No browser answered, so there are no controls. They work in JupyterLab."))
	}
}

func firstSettings(controls []Control) (map[string]float64, error) {
	settings := map[string]float64{}
	for _, c := range controls {
		if _, taken := settings[c.Name]; taken {
			return nil, fmt.Errorf("two controls are named %q", c.Name)
		}
		if err := c.check(); err != nil {
			return nil, err
		}
		settings[c.Name] = c.Value
	}
	return settings, nil
}

// GoNB's channel for widgets, which tests replace. Its ready-made widgets hold
// only whole numbers and wait for ever where there is no browser.
var (
	listen = func(address string, receive func(string)) {
		comms.Subscribe(address, func(_, message string) { receive(message) })
	}
	browserWait = 45 * time.Second
)

// message is the state of all the controls. Messages can overtake each other,
// so they are numbered.
type message struct {
	Number int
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

// inbox keeps the newest message, so that drawing never lags behind a slider.
type inbox struct {
	mutex   sync.Mutex
	newest  message
	arrived chan struct{}
}

func (in *inbox) receive(text string) {
	var m message
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if json.Unmarshal([]byte(text), &m) != nil || m.Number <= in.newest.Number {
		return
	}
	in.newest = m
	select {
	case in.arrived <- struct{}{}:
	default:
	}
}

func (in *inbox) read() message {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return in.newest
}

// await reports whether a browser sends its first message in time.
func (in *inbox) await(interrupt context.Context) bool {
	select {
	case <-in.arrived:
		return true
	case <-interrupt.Done():
	case <-time.After(browserWait):
	}
	return false
}

func (s slot) sendHTML(html string) { s.send(map[protocol.MIMEType]any{protocol.MIMETextHTML: html}) }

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
	s.sendHTML(out.String() + `</div>`)
}

//go:embed live.js
var liveJS string

// form returns the controls as HTML. They are disabled until they are connected.
func form(controls []Control, address string) string {
	var out page
	out.printf(`<div %s><fieldset disabled style="border:none;margin:0;padding:4px 0;max-width:960px;`+
		`display:grid;grid-template-columns:repeat(auto-fill,minmax(170px,1fr));gap:6px 20px;align-items:end">`, literal)
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	for _, c := range controls {
		attributes := `name="` + escape(c.Name) + `" style="display:block;width:100%;box-sizing:border-box;margin:2px 0"`
		out.printf(`<label>%s `, escape(c.Name))
		step := number(c.Step)
		if c.Step == 0 {
			step = "1"
		}
		switch {
		case len(c.Choices) > 0:
			out.printf(`<select %s>`, attributes)
			for i, choice := range c.Choices {
				selected := ""
				if float64(i) == c.Value {
					selected = " selected"
				}
				out.printf(`<option value="%d"%s>%s</option>`, i, selected, escape(choice))
			}
			out.WriteString(`</select>`)
		case c.Min < c.Max:
			out.printf(`<b>%[1]s</b><input type="range" min="%[2]s" max="%[3]s" step="%[4]s" value="%[1]s" %[5]s>`,
				number(c.Value), number(c.Min), number(c.Max), step, attributes)
		default:
			out.printf(`<input type="number" required step="%s" value="%s" %s>`, step, number(c.Value), attributes)
		}
		out.WriteString(`</label>`)
	}
	out.printf(`<button type="button" style="margin:2px 0">Stop</button></fieldset>`+
		`<script>(%s)(document.currentScript.previousSibling,%q)</script></div>`, oneLine(liveJS), address)
	return out.String()
}
