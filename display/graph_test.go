package display

import (
	"bytes"
	"cmp"
	"image/color"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// randomEdges returns edges between so many nodes, with weights from 1 to 100.
func randomEdges(seed uint64, nodes, count int) []Edge {
	r, edges := rand.New(rand.NewPCG(seed, 0)), make([]Edge, count)
	for i := range edges {
		edges[i] = Edge{From: r.IntN(nodes), To: r.IntN(nodes), Weight: float64(1 + r.IntN(100))}
	}
	return edges
}

// sceneOf lays a graph out at its natural size.
func sceneOf(t *testing.T, f Figure) *scene {
	t.Helper()
	if f.Err() != nil {
		t.Fatal(f.Err())
	}
	w, h := f.extent()
	return f.body.(*graph).layout(box{0, 0, w, h})
}

func (s *scene) spotOf(node int) spot { return s.spots[s.number[node]] }

func TestGraphDrawsClustersApart(t *testing.T) {
	const clusters, size = 4, 15
	for seed := range uint64(5) {
		var edges []Edge
		for c := range clusters {
			for _, e := range randomEdges(seed*clusters+uint64(c), size, 5*size) {
				edges = append(edges, Edge{From: c*size + e.From, To: c*size + e.To})
			}
			edges = append(edges, Edge{From: c * size, To: (c + 1) % clusters * size})
		}
		s := sceneOf(t, Graph(clusters*size, edges, GraphOptions{}))
		var centres [clusters]point
		for i := range clusters * size {
			centres[i/size] = centres[i/size].along(s.spotOf(i).point, 1.0/size)
		}
		for i := range clusters * size {
			at := s.spotOf(i)
			nearest := slices.MinFunc(centres[:], func(a, b point) int { return cmp.Compare(a.minus(at.point).length(), b.minus(at.point).length()) })
			if nearest != centres[i/size] || !s.area.contains(at.point) {
				t.Errorf("seed %d: node %d at %v is not with its cluster", seed, i, at.point)
			}
			for j := range i {
				if at.minus(s.spotOf(j).point).length() < 2*at.radius {
					t.Errorf("seed %d: nodes %d and %d overlap", seed, i, j)
				}
			}
		}
	}
}

func TestComponentsDoNotOverlap(t *testing.T) {
	for seed := range uint64(10) {
		const nodes = 80
		var springs springSet
		springs.add(randomEdges(seed, nodes, 10*int(seed)), mostSprings)
		at := arrange(nodes, springs.among(indices(nodes)))
		var taken []box
		for _, c := range components(nodes, springs) {
			var members []node
			for _, i := range c.members {
				members = append(members, node{point: at[i]})
			}
			b := reach(nil, members)
			if b = (box{b.x - 0.4, b.y - 0.4, b.w + 0.8, b.h + 0.8}); slices.ContainsFunc(taken, b.overlaps) {
				t.Errorf("seed %d: nodes %v lie within another component", seed, c.members)
			}
			taken = append(taken, b)
		}
	}
}

func TestGraphIsTheSameEachTime(t *testing.T) {
	edges := randomEdges(1, 700, 1500)
	if !bytes.Equal(Graph(700, edges, GraphOptions{}).record().svg(""), Graph(700, edges, GraphOptions{}).record().svg("")) {
		t.Error("two drawings of one graph differ")
	}
}

func TestArrowsEndAtTheirTargets(t *testing.T) {
	s := sceneOf(t, Graph(3, []Edge{{From: 0, To: 1, Weight: 1}, {From: 1, To: 0, Weight: 9}, {From: 1, To: 2, Weight: 1}},
		GraphOptions{Directed: true, X: []float64{0, 2, 2}, Y: []float64{0, 0, 1}}))
	if across, up := s.spotOf(1).x-s.spotOf(0).x, s.spotOf(1).y-s.spotOf(2).y; math.Abs(across-2*up) > 1e-9 || up <= 0 {
		t.Errorf("2 to the right is %g pixels and 1 up is %g", across, up)
	}
	var middles []point
	for _, l := range s.links(s.edges) {
		line, arrow := s.trace(l, s.head(s.line(l.look)))
		if gap := arrow[0].minus(s.spots[l.to].point).length() - s.spots[l.to].radius; math.Abs(gap-1) > 1e-9 {
			t.Errorf("an arrow ends %g pixels from its target", gap)
		}
		if l.to != s.number[2] {
			middles = append(middles, line[len(line)/2])
		} else if l.bent {
			t.Error("a one-way edge is bent")
		}
	}
	if level := s.spotOf(0).y; (middles[0].y-level)*(middles[1].y-level) >= 0 {
		t.Error("opposite edges lie on one side")
	}
	if thin, thick := s.line(look{step: s.widths.step(1)}), s.line(look{step: s.widths.step(-9)}); thick.width < 2*thin.width {
		t.Errorf("weights 1 and -9 are %g and %g pixels wide", thin.width, thick.width)
	}
}

func TestNodeColours(t *testing.T) {
	colours := func(opts GraphOptions) (all []color.Color) {
		s := sceneOf(t, Graph(3, []Edge{{From: 1, To: 2}}, opts))
		return []color.Color{s.spotOf(0).color, s.spotOf(1).color, s.spotOf(2).color}
	}
	for _, c := range []struct {
		opts GraphOptions
		want []color.Color
	}{
		{GraphOptions{Groups: []string{"b", "", "a"}}, []color.Color{Orange, Gray, Blue}},
		{GraphOptions{Groups: []string{"b", "b", "a"}, GroupOrder: []string{"z", "b"}}, []color.Color{Orange, Orange, Green}},
		{GraphOptions{Values: []float64{-1, math.NaN(), 2}}, []color.Color{Diverging.at(0.25), missing, Diverging.at(1)}},
	} {
		if got := colours(c.opts); !slices.Equal(got, c.want) {
			t.Errorf("%+v: colours %v, want %v", c.opts, got, c.want)
		}
	}
}

func TestHeaviestAgreesWithSorting(t *testing.T) {
	for seed := range uint64(40) {
		edges, n := randomEdges(seed, 1000, 100+int(seed)*200), 1+int(seed*seed)%90
		if seed%4 == 0 { // the sample then misleads
			for i := 0; i < len(edges); i += 8 {
				edges[i].Weight += 100
			}
		}
		want := slices.SortedFunc(slices.Values(edges), func(a, b Edge) int { return cmp.Compare(b.Weight, a.Weight) })[:n]
		if got := heaviest(edges, n); !slices.EqualFunc(got, want, func(a, b Edge) bool { return a.Weight == b.Weight }) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestCrowdedGraphKeepsEveryKindAndSaysSo(t *testing.T) {
	edges := append(randomEdges(1, 200, 9999), Edge{From: 0, To: 1, Weight: 0.01, Kind: 1})
	f := Graph(200, edges, GraphOptions{Kinds: make([]EdgeKind, 2)})
	if !slices.ContainsFunc(f.body.(*graph).edges, func(e Edge) bool { return e.Kind == 1 }) {
		t.Error("the light edge of the second kind is left out")
	}
	if want := "3000 of 10,000 links, the heaviest of each kind"; !bytes.Contains(f.record().svg(""), []byte(want)) {
		t.Errorf("the picture does not say %q: %v", want, f)
	}
}

func TestMapEnlargesItsFocus(t *testing.T) {
	square := func(x float64) [][][2]float64 { return [][][2]float64{{{x, 0}, {x + 1, 0}, {x + 1, 1}, {x, 1}}} }
	s := sceneOf(t, Graph(3, []Edge{{From: 0, To: 1}, {From: 1, To: 2}}, GraphOptions{
		X: []float64{0.2, 0.8, 4.5}, Y: []float64{0.5, 0.5, 0.5},
		Areas: []Area{{Rings: square(0), Focus: true, Nodes: []int{0, 1}}, {Rings: square(4)}},
	}))
	onMap, east := s.spotOf(1).x-s.spotOf(0).x, s.spotOf(2).x
	for _, l := range s.links(s.edges) {
		from, to := s.spots[l.from], s.spots[l.to]
		if inner := l.to != s.number[2]; inner != (from.x > east) || inner && to.x-from.x < 2*onMap {
			t.Errorf("an edge runs from %v to %v; the map ends at %g", from.point, to.point, east)
		}
	}
}

func TestOddGraphsAreDrawn(t *testing.T) {
	label := "A&B </script>"
	for name, f := range map[string]Figure{
		"one node":  Graph(1, nil, GraphOptions{Labels: []string{label}}),
		"self-loop": Graph(1, []Edge{{}}, GraphOptions{Directed: true, Groups: []string{label}}),
		"one spot":  Graph(2, []Edge{{To: 1}}, GraphOptions{Directed: true, X: []float64{1, 1}, Y: []float64{1, 1}, Kinds: []EdgeKind{{Name: label}}}),
		"extremes":  Graph(3, []Edge{{To: 1, Weight: 5e-324}, {To: 2, Weight: math.MaxFloat64}, {From: 1, To: 2}}, GraphOptions{Weight: label}),
		"no values": Graph(2, nil, GraphOptions{Values: []float64{math.NaN(), math.Inf(1)}, Color: Axis{Label: label}}),
		"no land":   Graph(1, nil, GraphOptions{X: []float64{0}, Y: []float64{0}, Areas: []Area{{Focus: true, Name: label, Nodes: []int{0, 7}}}}),
	} {
		svg := string(f.record().svg(""))
		if !strings.Contains(svg, "A&amp;B &lt;/script&gt;") || strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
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
	for _, o := range opsOf[textOp](d) {
		if o.text == "middle" && o.at.x < d.w/2-20 {
			return
		}
	}
	t.Errorf("the label is not on the side away from the link: %v", opsOf[textOp](d))
}
