package display

import (
	_ "embed"
	"fmt"
	"math"
	"strconv"

	"github.com/tnkit/tnkit/display/internal/canvas"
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
	isChoice := c.Value == math.Trunc(c.Value) && c.Value >= 0 && c.Value < float64(len(c.Choices))
	switch {
	case !canvas.Finite(c.Value+c.Min+c.Max+c.Step) || c.Min > c.Max || c.Step < 0:
		return fmt.Errorf("the control %q cannot run from %g to %g in steps of %g and stand at %g",
			c.Name, c.Min, c.Max, c.Step, c.Value)
	case len(c.Choices) > 0 && !isChoice:
		return fmt.Errorf("the control %q has choices 0 to %d, not %g", c.Name, len(c.Choices)-1, c.Value)
	case c.Min < c.Max && (c.Value < c.Min || c.Value > c.Max):
		return fmt.Errorf("the control %q runs from %g to %g and cannot stand at %g", c.Name, c.Min, c.Max, c.Value)
	}
	return nil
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

//go:embed live.js
var liveJS string

const controlStyle = "display:block;width:100%;box-sizing:border-box;margin:2px 0"

// form returns the controls as HTML. They are disabled until they are connected.
func form(controls []Control, address, kernel string) string {
	var out page
	out.printf(`<div id="%s" %s><fieldset disabled style="border:none;margin:0;padding:4px 0;max-width:960px;`+
		`display:grid;grid-template-columns:repeat(auto-fill,minmax(150px,1fr));gap:2px 16px;align-items:end">`,
		address, literal)
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	for _, c := range controls {
		attributes := `name="` + escape(c.Name) + `" style="` + controlStyle + `"`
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
		`<div role="status">These controls work while the cell runs.</div>`+
		`<script>(%s)(%q,%q)</script></div>`, oneLine(liveJS), address, kernel)
	return out.String()
}
