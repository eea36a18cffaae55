package display

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
)

var liveControls = []Control{{Name: "x", Value: 1, Max: 5}, {Name: "<b>", Choices: []string{"</script>", "two"}}}

// runLive runs Live in a pretended notebook, whose browser sends the next batch
// of messages when it is first heard and after each redrawing. It returns the
// values of x that were drawn and the text that each output ends with.
func runLive(t *testing.T, batches ...[]string) (drawn []float64, outputs []string) {
	oldNotebook, oldPublish, oldListen, oldWait := inNotebook, publish, listen, browserWait
	t.Cleanup(func() {
		inNotebook, publish, listen, browserWait = oldNotebook, oldPublish, oldListen, oldWait
	})
	var ids []string
	var receive func(string)
	speak := func() {
		if receive != nil && len(batches) > 0 {
			for _, message := range batches[0] {
				receive(message)
			}
			batches = batches[1:]
		}
	}
	inNotebook = func() bool { return true }
	if len(batches) == 0 {
		browserWait = time.Microsecond
	}
	listen = func(_ string, to func(string)) {
		receive = to
		speak()
	}
	publish = func(data *protocol.DisplayData) {
		if !slices.Contains(ids, data.DisplayID) {
			ids, outputs = append(ids, data.DisplayID), append(outputs, "")
		}
		outputs[slices.Index(ids, data.DisplayID)], _ = data.Data[protocol.MIMETextPlain].(string)
	}
	Live(liveControls, func(settings map[string]float64) Figure {
		drawn = append(drawn, settings["x"])
		speak()
		if settings["x"] == 0 {
			return Failure(errors.New("zero"))
		}
		return Text(fmt.Sprint("x is ", settings["x"]))
	})
	return drawn, outputs
}

func TestLive(t *testing.T) {
	say := func(number int, x float64, stop bool) string {
		return fmt.Sprintf(`{"number":%d,"values":[%g,0],"stop":%t}`, number, x, stop)
	}
	for name, c := range map[string]struct {
		batches [][]string
		drawn   []float64
		outputs []string
	}{
		"only the newest setting is drawn": {[][]string{{say(1, 2, false), say(3, 4, false), say(2, 3, false), "{"}, {say(4, 4, true)}},
			[]float64{1, 4}, []string{"", "x is 4"}},
		"Stop brings its settings":    {[][]string{{say(1, 5, true)}}, []float64{1, 5}, []string{"", "x is 5"}},
		"a failure is not left":       {[][]string{{say(1, 2, false)}, {say(2, 0, true)}}, []float64{1, 2, 0}, []string{"", "x is 2"}},
		"a value out of range is not": {[][]string{{say(1, 6, true)}}, []float64{1}, []string{"", "x is 1"}},
		"no browser": {nil, []float64{1},
			[]string{"No browser answered, so there are no controls. They work in JupyterLab.", "x is 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(cellenv.HeadlessEnv, "")
			t.Setenv(protocol.GONB_JUPYTER_KERNEL_ID_ENV, "1")
			if drawn, outputs := runLive(t, c.batches...); !slices.Equal(drawn, c.drawn) || !slices.Equal(outputs, c.outputs) {
				t.Errorf("drew %v and left %q, want %v and %q", drawn, outputs, c.drawn, c.outputs)
			}
		})
	}
}

func TestHeadlessLiveDrawsOnce(t *testing.T) {
	for _, both := range []string{"1", ""} { // under "tnkit run", and without a server
		t.Setenv(cellenv.HeadlessEnv, both)
		t.Setenv(protocol.GONB_JUPYTER_KERNEL_ID_ENV, both)
		if drawn, outputs := runLive(t); len(drawn) != 1 || !slices.Equal(outputs, []string{"x is 1"}) {
			t.Errorf("drew %v and left %q", drawn, outputs)
		}
	}
}

func TestControls(t *testing.T) {
	if html := form(liveControls, "here"); strings.Count(html, "</script>") != 1 || !strings.Contains(html, `name="&lt;b&gt;"`) {
		t.Errorf("a name is not text in %s", html)
	}
	for want, controls := range map[string][]Control{
		"two controls":      {{Name: "a"}, {Name: "a"}},
		"cannot stand at 3": {{Value: 3, Max: 2}},
		"from 2 to 1":       {{Min: 2, Max: 1}},
		"choices 0 to 0":    {{Value: 1, Choices: []string{"a"}}},
	} {
		if _, err := firstSettings(controls); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
