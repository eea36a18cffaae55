package display

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/testutil"
)

// sent unpacks the data of an output's first script.
func sent[T any](t *testing.T, html string) (data T) {
	t.Helper()
	packed := regexp.MustCompile(`,"(H4sI[^"]*)"\]`).FindStringSubmatch(html)
	if packed == nil {
		t.Fatalf("no script has data in %.300s", html)
	}
	zipped := base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed[1]))
	if err := json.NewDecoder(testutil.Must(gzip.NewReader(zipped))).Decode(&data); err != nil {
		t.Fatal(err)
	}
	return data
}

// reelOf unpacks what the figure sends to the browser.
func reelOf(t *testing.T, f Figure) reel {
	t.Helper()
	html := f.fragment()
	if len(html) > 850_000 {
		t.Errorf("the output has %d bytes", len(html))
	}
	if before, _, _ := strings.Cut(
		html,
		"<script>",
	); !strings.Contains(before, "<img") ||
		strings.Contains(before, "<input") {
		t.Fatalf("want a picture and a script that adds the controls, got %v: %.300s", f.Err(), html)
	}
	return sent[reel](t, html)
}

func TestAnimationHoldsEachFramesPicture(t *testing.T) {
	frame := func(i int) Figure {
		return Heatmap(
			mat.NewDense(5, 5, noise(uint64(i), 25)),
			HeatmapOptions{Color: Axis{Min: -3, Max: 3}},
		).Title("Step " + strconv.Itoa(i))
	}
	for _, frames := range []int{2, 4, 5, 30} {
		r := reelOf(t, Animation(frames, frame))
		if len(r.Frames) != frames || r.Note != "" {
			t.Fatalf("%d of %d frames: %s", len(r.Frames), frames, r.Note)
		}
		for i, f := range r.Frames {
			var svg strings.Builder
			for _, line := range f.Lines {
				svg.WriteString(r.Views[0].Lines[line])
			}
			if svg.String() != string(frame(i).record().SVG("")) {
				t.Errorf("frame %d of %d is not its figure", i, frames)
			}
		}
	}
	if html := Animation(1, frame).fragment(); strings.Contains(html, "<script") {
		t.Error("one frame has a slider")
	}
}

func TestLongAnimationKeepsEvenlySpacedFrames(t *testing.T) {
	r := reelOf(t, Animation(20_000, func(i int) Figure {
		return Heatmap(mat.NewDense(80, 80, noise(uint64(i), 6400)), HeatmapOptions{})
	}))
	stride := testutil.Must(
		strconv.Atoi(regexp.MustCompile(`one in (\d+) of 20,000 frames`).FindStringSubmatch(r.Note)[1]),
	)
	if want := Format(
		2*stride+1,
	) + " of 20,000"; len(r.Frames) < 50 || len(r.Frames) != 19_999/stride+1 ||
		r.Frames[2].Label != want {
		t.Errorf("%d frames, the third %q, want %q", len(r.Frames), r.Frames[2].Label, want)
	}
}

func TestStridesAvoidTheUsualCycles(t *testing.T) {
	for frames, want := range map[int]int{100: 1, 101: 2, 300: 3, 700: 11, 2400: 29, 6000: 61} {
		if got := strideFor(frames, 100); got != want {
			t.Errorf("%d frames: stride %d, want %d", frames, got, want)
		}
	}
}

func TestPlayerHoldsEachFramesEdges(t *testing.T) {
	frames := [][]Edge{nil, {{From: 0, To: 1}}, {{From: 2, To: 0}, {From: 1, To: 2}, {From: 2, To: 2}}}
	f := Player(4, 3, func(i int) (string, []Edge) { return "</script>" + strconv.Itoa(i), frames[i] },
		GraphOptions{Directed: true, X: []float64{0, 1, 2, 3}, Y: make([]float64, 4)})
	r := reelOf(t, f)
	across := make([]float64, 4)
	for i, s := range r.Views[0].Stage.Spots {
		across[i] = s[0]
	}
	node := func(spot int) int { return slices.Index(slices.Sorted(slices.Values(across)), across[spot]) }
	for i, frame := range r.Frames {
		for link := range slices.Chunk(frame.Links, 3) {
			if e := (Edge{From: node(link[1]), To: node(link[2])}); !slices.Contains(frames[i], e) {
				t.Errorf("frame %d has %v", i, e)
			}
		}
		if len(frame.Links) != 3*len(frames[i]) || frame.Label != "</script>"+strconv.Itoa(i) || frame.Note != "" {
			t.Errorf("frame %d is %+v", i, frame)
		}
	}
	if r.Start != 2 || !strings.Contains(f.String(), "</script>2") || strings.Count(f.fragment(), "</script>") != 1 {
		t.Errorf("it starts at %d, as %v", r.Start, f)
	}
}

func TestLargePlayersSayWhatTheyLeaveOut(t *testing.T) {
	for _, c := range []struct {
		nodes, frames, edges int
		note, frameNote      string
	}{
		{50, 20_000, 100, "one in 29 of 20,000 frames", ""},
		{200, 365, 1000, "", "205 of 1000 links, the heaviest"},
		{100_000, 20, 5000, "", "best connected of 100,000 nodes"},
	} {
		r := reelOf(t, Player(c.nodes, c.frames, func(i int) (string, []Edge) {
			return strconv.Itoa(i), randomEdges(uint64(i), c.nodes, c.edges)
		}, GraphOptions{}))
		says := func(got, want string) bool { return strings.Contains(got, want) && (got == "") == (want == "") }
		if !says(r.Note, c.note) || !says(r.Frames[1].Note, c.frameNote) {
			t.Errorf("%+v: the notes are %q and %q", c, r.Note, r.Frames[1].Note)
		}
	}
}

func TestBadReels(t *testing.T) {
	for want, f := range map[string]Figure{
		"an animation needs": Animation(0, nil),
		"a player needs":     Player(1, 1, nil, GraphOptions{}),
		"nodes are 0 to 1":   Player(2, 3, func(i int) (string, []Edge) { return "", []Edge{{To: i}} }, GraphOptions{}),
		"frame 7: lost": Animation(9, func(i int) Figure {
			if i == 7 {
				return Failure(errors.New("lost"))
			}
			return Text("found")
		}),
	} {
		if !strings.Contains(f.String(), want) || f.Err() == nil {
			t.Errorf("got %v, want an error with %q", f, want)
		}
	}
}
