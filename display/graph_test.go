package display

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

func TestGraphIsTheSameEachTime(t *testing.T) {
	edges := randomEdges(1, 700, 1500)
	if !bytes.Equal(
		Graph(700, edges, GraphOptions{}).record().SVG(""),
		Graph(700, edges, GraphOptions{}).record().SVG(""),
	) {
		t.Error("two drawings of one graph differ")
	}
}

func TestOddGraphsAreDrawn(t *testing.T) {
	label := "A&B </script>"
	for name, f := range map[string]Figure{
		"one node":  Graph(1, nil, GraphOptions{Labels: []string{label}}),
		"self-loop": Graph(1, []Edge{{}}, GraphOptions{Directed: true, Groups: []string{label}}),
		"one spot": Graph(2, []Edge{{To: 1}}, GraphOptions{Directed: true,
			X: []float64{1, 1}, Y: []float64{1, 1},
			Kinds: []EdgeKind{{Name: label}}}),
		"extremes": Graph(3, []Edge{{To: 1, Weight: 5e-324}, {To: 2, Weight: math.MaxFloat64}, {From: 1, To: 2}},
			GraphOptions{Weight: label}),
		"no values": Graph(2, nil, GraphOptions{Values: []float64{math.NaN(), math.Inf(1)}, Color: Axis{Label: label}}),
		"no land": Graph(1, nil, GraphOptions{X: []float64{0}, Y: []float64{0},
			Areas: []Area{{Focus: true, Name: label, Nodes: []int{0, 7}}}}),
	} {
		svg := string(f.record().SVG(""))
		if !strings.Contains(svg, "A&amp;B &lt;/script&gt;") || strings.Contains(svg, "NaN") ||
			strings.Contains(svg, "Inf") {
			t.Errorf("%s: %v\n%s", name, f.Err(), svg)
		}
		if err := f.Size(80, 80).Write(io.Discard, "png"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadGraphs(t *testing.T) {
	at := []float64{0, 1}
	for want, f := range map[string]Figure{
		"at least one node":    Graph(0, nil, GraphOptions{}),
		"nodes are 0 to 1":     Graph(2, []Edge{{To: 2}}, GraphOptions{}),
		"kinds are 0 to 0":     Graph(2, []Edge{{Kind: 1}}, GraphOptions{}),
		"has weight NaN":       Graph(2, []Edge{{Weight: math.NaN()}}, GraphOptions{}),
		"2 nodes but 1 Labels": Graph(2, nil, GraphOptions{Labels: []string{"a"}}),
		"both X and Y":         Graph(2, nil, GraphOptions{X: at}),
		"node 1 cannot":        Graph(2, nil, GraphOptions{X: at, Y: []float64{0, math.NaN()}}),
		"only one can":         Graph(2, nil, GraphOptions{X: at, Y: at, Areas: []Area{{Focus: true}, {Focus: true}}}),
	} {
		if !strings.Contains(f.String(), want) || f.Err() == nil {
			t.Errorf("got %v, want an error with %q", f, want)
		}
	}
}

func BenchmarkGraph(b *testing.B) {
	for _, nodes := range []int{100, 3000, 100_000} {
		edges := randomEdges(1, nodes, 5*nodes)
		b.Run(strconv.Itoa(nodes), func(b *testing.B) {
			for b.Loop() {
				Graph(nodes, edges, GraphOptions{Directed: true}).bundle()
			}
		})
	}
}

func TestALabelAvoidsItsNodesLink(t *testing.T) {
	d := drawnBy(t, Graph(3, []Edge{{From: 1, To: 2, Weight: 1}},
		GraphOptions{Labels: []string{"left", "middle", "right"}, X: []float64{0, 1, 2}, Y: []float64{1, 0, 0}}))
	for _, o := range opsOf[canvas.TextOp](d) {
		if o.Text == "middle" && o.At.X < d.W/2-20 {
			return
		}
	}
	t.Errorf("the label is not on the side away from the link: %v", opsOf[canvas.TextOp](d))
}

// randomEdges returns edges between so many nodes, with weights from 1 to 100.
func randomEdges(seed uint64, nodes, count int) []Edge {
	r, edges := rand.New(rand.NewPCG(seed, 0)), make([]Edge, count)
	for i := range edges {
		edges[i] = Edge{From: r.IntN(nodes), To: r.IntN(nodes), Weight: float64(1 + r.IntN(100))}
	}
	return edges
}
