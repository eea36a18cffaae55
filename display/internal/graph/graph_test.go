package graph

import (
	"bytes"
	"cmp"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/thin"
	"github.com/tnkit/tnkit/internal/testutil"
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
func sceneOf(nodes int, edges []Edge, opts Options) *Scene {
	g := testutil.Must(New(nodes, opts, 1, func(int) []Edge { return edges }))
	g = g.Showing(edges, g.MostEdges())
	w, h := g.Size(0)
	return g.Layout(canvas.Rect(0, 0, w, h))
}

func (s *Scene) spotOf(node int) spot { return s.spots[s.number[node]] }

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
		s := sceneOf(clusters*size, edges, Options{})
		var centres [clusters]canvas.Point
		for i := range clusters * size {
			centres[i/size] = centres[i/size].Along(s.spotOf(i).Point, 1.0/size)
		}
		for i := range clusters * size {
			at := s.spotOf(i)
			nearest := slices.MinFunc(centres[:], func(a, b canvas.Point) int {
				return cmp.Compare(a.Minus(at.Point).Length(), b.Minus(at.Point).Length())
			})
			if nearest != centres[i/size] || !s.area.Contains(at.Point) {
				t.Errorf("seed %d: node %d at %v is not with its cluster", seed, i, at.Point)
			}
			for j := range i {
				if at.Minus(s.spotOf(j).Point).Length() < 2*at.radius {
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
		at := arrange(nodes, springs.among(thin.Indices(nodes)))
		var taken []canvas.Box
		for _, c := range components(nodes, springs) {
			var members []node
			for _, i := range c.members {
				members = append(members, node{Point: at[i]})
			}
			b := reach(nil, members)
			if b = (canvas.Rect(b.X-0.4, b.Y-0.4, b.W+0.8, b.H+0.8)); slices.ContainsFunc(taken, b.Overlaps) {
				t.Errorf("seed %d: nodes %v lie within another component", seed, c.members)
			}
			taken = append(taken, b)
		}
	}
}

func TestArrowsEndAtTheirTargets(t *testing.T) {
	s := sceneOf(3, []Edge{{From: 0, To: 1, Weight: 1}, {From: 1, To: 0, Weight: 9}, {From: 1, To: 2, Weight: 1}},
		Options{Directed: true, X: []float64{0, 2, 2}, Y: []float64{0, 0, 1}})
	if across, up := s.spotOf(1).X-s.spotOf(0).X, s.spotOf(1).Y-s.spotOf(2).Y; math.Abs(across-2*up) > 1e-9 || up <= 0 {
		t.Errorf("2 to the right is %g pixels and 1 up is %g", across, up)
	}
	var middles []canvas.Point
	for _, l := range s.links(s.edges) {
		line, arrow := s.trace(l, s.head(s.line(l.look)))
		if gap := arrow[0].Minus(s.spots[l.to].Point).Length() - s.spots[l.to].radius; math.Abs(gap-1) > 1e-9 {
			t.Errorf("an arrow ends %g pixels from its target", gap)
		}
		if l.to != s.number[2] {
			middles = append(middles, line[len(line)/2])
		} else if l.bent {
			t.Error("a one-way edge is bent")
		}
	}
	if level := s.spotOf(0).Y; (middles[0].Y-level)*(middles[1].Y-level) >= 0 {
		t.Error("opposite edges lie on one side")
	}
	if thin, thick := s.line(
		look{step: s.widths.step(1)},
	), s.line(
		look{step: s.widths.step(-9)},
	); thick.Width < 2*thin.Width {
		t.Errorf("weights 1 and -9 are %g and %g pixels wide", thin.Width, thick.Width)
	}
}

func TestNodeColours(t *testing.T) {
	colours := func(opts Options) (all []color.Color) {
		s := sceneOf(3, []Edge{{From: 1, To: 2}}, opts)
		return []color.Color{s.spotOf(0).color, s.spotOf(1).color, s.spotOf(2).color}
	}
	for _, c := range []struct {
		opts Options
		want []color.Color
	}{
		{Options{Groups: []string{"b", "", "a"}}, []color.Color{canvas.SeriesColor(1), canvas.Gray, canvas.Blue}},
		{Options{Groups: []string{"b", "b", "a"}, GroupOrder: []string{"z", "b"}},
			[]color.Color{canvas.SeriesColor(1), canvas.SeriesColor(1), canvas.SeriesColor(2)}},
		{Options{Values: []float64{-1, math.NaN(), 2}},
			[]color.Color{axes.Diverging.At(0.25), canvas.Missing, axes.Diverging.At(1)}},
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
		heavier := func(a, b Edge) int { return cmp.Compare(b.Weight, a.Weight) }
		want := slices.SortedFunc(slices.Values(edges), heavier)[:n]
		if got := heaviest(
			edges,
			n,
		); !slices.EqualFunc(
			got,
			want,
			func(a, b Edge) bool { return a.Weight == b.Weight },
		) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestCrowdedGraphKeepsEveryKindAndSaysSo(t *testing.T) {
	edges := append(randomEdges(1, 200, 9999), Edge{From: 0, To: 1, Weight: 0.01, Kind: 1})
	s := sceneOf(200, edges, Options{Kinds: make([]EdgeKind, 2)})
	if !slices.ContainsFunc(s.edges, func(e Edge) bool { return e.Kind == 1 }) {
		t.Error("the light edge of the second kind is left out")
	}
	p := new(canvas.Pen)
	s.Draw(p, canvas.Rect(0, 0, 600, 500))
	if want := "3000 of 10,000 links, the heaviest of each kind"; !bytes.Contains(p.SVG(""), []byte(want)) {
		t.Errorf("the picture does not say %q: %s", want, s.Describe())
	}
}

func TestMapEnlargesItsFocus(t *testing.T) {
	square := func(x float64) [][][2]float64 { return [][][2]float64{{{x, 0}, {x + 1, 0}, {x + 1, 1}, {x, 1}}} }
	s := sceneOf(3, []Edge{{From: 0, To: 1}, {From: 1, To: 2}}, Options{
		X: []float64{0.2, 0.8, 4.5}, Y: []float64{0.5, 0.5, 0.5},
		Areas: []Area{{Rings: square(0), Focus: true, Nodes: []int{0, 1}}, {Rings: square(4)}},
	})
	onMap, east := s.spotOf(1).X-s.spotOf(0).X, s.spotOf(2).X
	for _, l := range s.links(s.edges) {
		from, to := s.spots[l.from], s.spots[l.to]
		if inner := l.to != s.number[2]; inner != (from.X > east) || inner && to.X-from.X < 2*onMap {
			t.Errorf("an edge runs from %v to %v; the map ends at %g", from.Point, to.Point, east)
		}
	}
}
