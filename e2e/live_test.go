package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
)

const simulatorCell = "%%\ntnkit.Simulator(tnkit.SimulatorOptions{})"

// sources returns the images of an output.
func sources(output *rod.Element) (all []string) {
	for _, source := range output.MustEval(`() => [...this.querySelectorAll('img')].map(i => i.src)`).Arr() {
		all = append(all, source.Str())
	}
	return all
}

// startSimulator runs a cell until its controls can be used.
func (n notebookTab) startSimulator(cell int) (output *rod.Element) {
	n.t.Helper()
	n.start(cell)
	n.until(`i => `+jsCells+`[i].node.querySelector('fieldset:enabled')`, cell)
	return n.output(cell)
}

func (n notebookTab) waitForText(output *rod.Element, text string) {
	n.t.Helper()
	eventually(n.t, func() bool { return strings.Contains(output.MustText(), text) }, text)
}

func TestMovingTheSimulatorsControlsChangesItsFigures(t *testing.T) {
	path := newNotebook(t, simulatorCell, simulatorCell, "%%\n")
	n := newUser(t).open(path)
	n.MustSetViewport(1366, 650, 1, false) // what a browser leaves of a screen of 1366 × 768
	output := n.startSimulator(0)
	n.until(`s => [...document.querySelectorAll(s + ' img')].filter(i => i.naturalWidth > 50).length == 5`, outputs)
	screenshot(n.tab, "simulator")
	hidden := output.MustEval(`() => {
		const view = this.closest('.jp-WindowedPanel-outer').getBoundingClientRect();
		const boxes = [...this.querySelectorAll('fieldset, img')].map(e => e.getBoundingClientRect());
		return boxes.filter(box => box.top < view.top - 1 || box.bottom > view.bottom + 1).length;
	}`).Int()
	if hidden > 0 {
		t.Errorf("%d of the controls and the five panels are not wholly in view", hidden)
	}
	control := func(name string) *rod.Element { return output.MustElement(`[name="` + name + `"]`) }

	// Each move changes some of the map, TEA, TNA, π-mass and spectrum, and no others.
	for _, move := range []struct {
		do            func()
		says, changes string
	}{
		{func() { control("Persistence").MustType(input.Home) }, "persistence 0,", "11111"},
		{func() { control("Charge q").MustType(input.ArrowLeft) }, "q = 0.24", "00001"},
		{func() { control("Weighting").MustSelect("Unweighted") }, "unweighted", "00011"},
		{func() { control("Focal region").MustSelect("Twente") }, "Focal region CR12", "10000"},
		{func() { control("Day").MustType(input.ArrowLeft, input.ArrowLeft) }, "day 8", "11110"},
		{func() { control("Farms").MustType(input.Home) }, "5 farms", "11111"},
		{func() { control("Farm birth").MustType(input.End) }, "farm birth 0.25", "11111"},
		{func() { control("Other birth").MustType(input.ArrowRight) }, "other birth 0.016", "11111"},
		{func() { control("Seed").MustSelectAllText().MustInput("77") }, "seed 77", "11111"},
	} {
		before := sources(output)
		move.do()
		n.waitForText(output, move.says)
		changes := ""
		for i, source := range sources(output) {
			changes += map[bool]string{false: "0", true: "1"}[source != before[i]]
		}
		if changes != move.changes {
			t.Errorf("at %q the panels that changed are %s, want %s", move.says, changes, move.changes)
		}
	}
	output.MustElementR("button", "Stop").MustClick()
	n.wait(0)

	// A second one starts, and an interrupt is as good as Stop.
	second := n.startSimulator(1)
	second.MustElement(`[name="Farms"]`).MustType(input.End)
	n.waitForText(second, "100 farms")
	n.do("kernelmenu:interrupt")
	n.wait(1)

	n.reload()
	n.until(`() => [...document.querySelectorAll('` + outputs + ` img')].filter(i => i.naturalWidth > 50).length == 10`)
	if n.MustHas(outputs + " fieldset") {
		t.Error("dead controls are left")
	}
	for i, settings := range []string{"seed 77", "100 farms"} {
		cell := codeCells(t, path)[i]
		wantIn(t, cell.text(), settings)
		hasOther := slices.ContainsFunc(cell.Outputs, func(o storedOutput) bool { return o.Type != "display_data" })
		if cell.pictures() != 1 || hasOther {
			t.Errorf("cell %d is saved with %d pictures and the text %q", i, cell.pictures(), cell.text())
		}
	}
}

// sliderCell is a live figure that is quick to draw.
const sliderCell = `%%
display.Live([]display.Control{{Name: "x", Max: 9}}, func(at map[string]float64) display.Figure {
	return display.Text(fmt.Sprint("x is ", at["x"]))
})`

// moveSlider takes the slider of a sliderCell one step up, to x.
func (n notebookTab) moveSlider(output *rod.Element, x string) {
	n.t.Helper()
	eventually(n.t, func() bool { return output.MustHas("fieldset:enabled") }, "the controls to connect")
	output.MustElement("input").MustType(input.ArrowRight)
	n.waitForText(output, "x is "+x)
}

func TestLiveControlsSurviveOrSayThatTheyEnded(t *testing.T) {
	path := newNotebook(t, sliderCell, "%%\nfmt.Println(\"after\")")
	writeFile(t, filepath.Join(filepath.Dir(path), "other.ipynb"), readFile(t, path))
	n := newUser(t).open(path)
	n.MustEval(`() => {
		const send = WebSocket.prototype.send;
		window.liveSockets = new Set();
		WebSocket.prototype.send = function (message) {
			if (String(message).includes('"comm_id":"tnkit"')) liveSockets.add(this);
			send.call(this, message);
		};
	}`)

	n.runAll()
	wantIn(t, n.output(0).MustText(), "x is 0", "Run this cell by itself")
	wantIn(t, n.output(1).MustText(), "after")

	first := n.startSimulator(0)
	n.moveSlider(first, "1")
	n.KeyActions().Press(input.ControlLeft).Type(input.KeyS).MustDo()
	eventually(t, func() bool { return strings.Contains(readFile(t, path), "fieldset") }, "Ctrl+S to save")

	// A second notebook starts its own.
	const activate = `async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }`
	n.MustEval(activate, "other.ipynb")
	n.until(`() => ` + jsPanel + `.context.path == 'other.ipynb'`)
	n.waitReady()
	n.moveSlider(n.startSimulator(0), "1")
	n.MustEval(activate, filepath.Base(path))
	n.moveSlider(first, "2")

	n.MustEval(`() => liveSockets.forEach(socket => socket.close())`)
	n.waitForText(first, "no connection")
	n.moveSlider(first, "3")

	// The controls are saved with the notebook, and the reloaded page must not offer them.
	n.reload()
	n.until(`() => document.body.innerText.includes('The cell has ended')`)
	n.start(1)
	n.wait(1)
	wantIn(t, n.output(1).MustText(), "after")
}
