package display

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/tnkit/tnkit/display/internal/notebook"
	"github.com/tnkit/tnkit/internal/lab/cellenv"
)

var liveControls = []Control{{Name: "x", Value: 1, Max: 5}, {Name: "<b>", Choices: []string{"</script>", "two"}}}

// runLive runs Live in a pretended notebook, whose browser sends the next batch
// of messages every second. The kernel has opened one address, and the message
// cellenv.Followed opens that one. It returns the values of x that were drawn and
// the text that each output ends with.
func runLive(t *testing.T, opened string, batches ...[]string) (drawn []float64, outputs []string) {
	mailbox := cellenv.Mailbox(t.TempDir())
	t.Setenv(cellenv.MailboxEnv, string(mailbox))
	if err := mailbox.Open(opened); err != nil {
		t.Fatal(err)
	}
	watchOutlets(t, true)
	original := onInterrupt
	defer func() { onInterrupt = original }()
	onInterrupt = func() (context.Context, context.CancelFunc) { return context.WithCancel(context.Background()) }
	synctest.Test(t, func(t *testing.T) {
		browse := func(address string) {
			for _, batch := range batches {
				time.Sleep(time.Second + time.Millisecond) // between two of the cell's looks
				for _, message := range batch {
					if message == cellenv.Followed {
						_ = mailbox.Open(message)
					} else {
						mailbox.Deliver(address, message)
					}
				}
			}
		}
		var slots []string
		publish = func(output notebook.Output) {
			if output.Slot == "" || !slices.Contains(slots, output.Slot) {
				slots, outputs = append(slots, output.Slot), append(outputs, output.Text)
			} else {
				outputs[slices.Index(slots, output.Slot)] = output.Text
			}
			if strings.Contains(output.HTML, "<fieldset") {
				go browse(output.Slot)
			}
		}
		Live(liveControls, func(settings map[string]float64) Figure {
			drawn = append(drawn, settings["x"])
			if settings["x"] == 0 {
				return Failure(errors.New("zero"))
			}
			return Text(fmt.Sprint("x is ", settings["x"]))
		})
		time.Sleep(time.Hour) // for the browser to finish
	})
	return drawn, outputs
}

func TestLive(t *testing.T) {
	t.Setenv(cellenv.HeadlessEnv, "")
	t.Setenv(protocol.GONB_JUPYTER_KERNEL_ID_ENV, "1")
	count := 0
	say := func(x float64, stop bool) []string {
		count++
		return []string{fmt.Sprintf(`{"count":%d,"values":[%g,0],"stop":%t}`, count, x, stop)}
	}
	// aMinuteAt is a browser that stays at x for a minute and then stops at 5.
	aMinuteAt := func(x float64) (batches [][]string) {
		for range 60 {
			batches = append(batches, say(x, false))
		}
		return append(batches, say(5, true))
	}
	for _, c := range []struct {
		name, opened string
		batches      [][]string
		drawn, left  string
	}{
		{"only the newest is drawn", "", [][]string{append(say(2, false), say(4, false)...), {"{"}, say(4, true)},
			"[1 4]", `^\|x is 4$`},
		{"Stop brings its settings", "", [][]string{say(5, true)}, "[1 5]", `^\|x is 5$`},
		{"a failure is not left", "", [][]string{say(2, false), say(0, true)}, "[1 2 0]", `^\|x is 2$`},
		{"a value out of range is not drawn", "", [][]string{say(6, true)}, "[1]", `^\|x is 1$`},
		{"no browser", "", nil, "[1]", `^No browser answered.*\|x is 1$`},
		{"a browser that goes away", "", [][]string{say(2, false)}, "[1 2]", `^The connection.*\|x is 2$`},
		{"a reader who thinks", "", aMinuteAt(1), "[1 5]", `^\|x is 5$`},
		{"another cell is run", "", [][]string{say(2, false), {cellenv.Followed}}, "[1 2]", `^Run this.*\|x is 2$`},
		{"amid Run All", cellenv.Followed, aMinuteAt(2), "[1]", `^Run this.*\|x is 1$`},
		{"at the end of Run All", cellenv.Waited, aMinuteAt(1), "[1]", `^Run this.*\|x is 1$`},
		{"and used there", cellenv.Waited, aMinuteAt(2), "[1 2 5]", `^\|x is 5$`},
	} {
		drawn, outputs := runLive(t, c.opened, c.batches...)
		left := strings.Join(outputs, "|")
		if fmt.Sprint(drawn) != c.drawn || !regexp.MustCompile(c.left).MatchString(left) {
			t.Errorf("%s: drew %v and left %q, want %s and %s", c.name, drawn, left, c.drawn, c.left)
		}
	}
}

func TestHeadlessLiveDrawsOnce(t *testing.T) {
	for _, both := range []string{"1", ""} { // under "tnkit run", and without a server
		t.Setenv(cellenv.HeadlessEnv, both)
		t.Setenv(protocol.GONB_JUPYTER_KERNEL_ID_ENV, both)
		if drawn, outputs := runLive(t, ""); len(drawn) != 1 || !slices.Equal(outputs, []string{"x is 1"}) {
			t.Errorf("drew %v and left %q", drawn, outputs)
		}
	}
}

func TestControls(t *testing.T) {
	html := form(liveControls, "here", "1")
	if strings.Count(html, "</script>") != 1 || !strings.Contains(html, `name="&lt;b&gt;"`) {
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
