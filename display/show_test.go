package display

import (
	"bytes"
	"errors"
	"image/png"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tnkit/tnkit/display/internal/notebook"
	"github.com/tnkit/tnkit/internal/testutil"
)

// outlets holds what left the program.
type outlets struct {
	sent           []notebook.Output
	stdout, stderr strings.Builder
	status         int
}

func watchOutlets(t *testing.T, isCell bool) *outlets {
	a, b, c, d, e, f := stdout, stderr, exit, inNotebook, publish, onTerminal
	t.Cleanup(func() { stdout, stderr, exit, inNotebook, publish, onTerminal = a, b, c, d, e, f })
	o := new(outlets)
	stdout, stderr, exit = &o.stdout, &o.stderr, func(status int) { o.status = status }
	inNotebook, onTerminal = func() bool { return isCell }, func() bool { return true }
	publish = func(data notebook.Output) { o.sent = append(o.sent, data) }
	return o
}

func TestEveryOutputHasAPictureThatNeedsNoScript(t *testing.T) {
	o := watchOutlets(t, true)
	Show(Spectrum([]float64{3, 1}, SpectrumOptions{}), nil, assortment()["orbit"])
	if len(o.sent) != 2 {
		t.Fatalf("%d outputs", len(o.sent))
	}
	for _, output := range o.sent {
		page, picture := output.HTML, output.PNG
		img := elements(page, "img")[0]
		if !strings.HasPrefix(attributeOf(img, "src"), "data:image/") || attributeOf(img, "alt") == "" ||
			strings.Contains(page, "<svg") {
			t.Errorf("an untrusted notebook would not show %.300s", page)
		}
		if size := testutil.Must(png.DecodeConfig(bytes.NewReader(picture))); size.Width != 480 {
			t.Errorf("the PNG is %d wide", size.Width)
		}
		if size := len(page) + len(picture)*4/3; size > 40_000 {
			t.Errorf("a small chart takes %d bytes", size)
		}
	}
}

func TestAFailureEndsTheCellAfterTheOtherFigures(t *testing.T) {
	o := watchOutlets(t, true)
	Show(errors.New("no modes"), "text")
	if len(o.sent) != 1 || o.status != 1 || o.stderr.String() != "tnkit: no modes\n" {
		t.Errorf("%d outputs, status %d, message %q", len(o.sent), o.status, &o.stderr)
	}
}

func TestShowOutsideANotebook(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	o := watchOutlets(t, false)
	Show(Card("Result", []Fact{{"Nodes", 3}}, nil, Plot(Axes{})))
	_, path, _ := strings.Cut(strings.TrimSpace(o.stderr.String()), "saved in ")
	page := testutil.Must(os.ReadFile(path))
	if o.stdout.String() != "Result\n  Nodes  3\n" || len(elements(string(page), "img")) != 1 {
		t.Errorf("printed %q and saved %.300s", &o.stdout, page)
	}
}

func TestProgressAppearsAfterASecondAndGoes(t *testing.T) {
	work := func(notebook bool, lasts time.Duration) (o *outlets) {
		synctest.Test(t, func(t *testing.T) {
			o = watchOutlets(t, notebook)
			stop := Progress(hostile, func() float64 { return 0.5 })
			time.Sleep(lasts)
			stop()
			stop()
		})
		return o
	}
	if o := work(true, 900*time.Millisecond); len(o.sent) > 0 {
		t.Error("quick work showed a bar")
	}
	sent := work(true, 1100*time.Millisecond).sent
	if len(sent) != 2 || sent[0].Slot != sent[1].Slot || sent[1].HTML+sent[1].Text != "" {
		t.Fatalf("sent %v, want a bar and then nothing in its place", sent)
	}
	bar := elements(sent[0].HTML, "progress")[0]
	if attributeOf(bar, "value") != "0.5" || bar.PrevSibling.Data != hostile+" " {
		t.Errorf("the bar is %v", sent[0])
	}
	got, want := work(false, 1100*time.Millisecond).stderr.String(),
		eraseLine+hostile+" [============            ] 50%, 1s"+eraseLine
	if got != want {
		t.Errorf("the terminal got %q", got)
	}
}
