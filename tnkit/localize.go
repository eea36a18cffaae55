package tnkit

import (
	"context"
	"fmt"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/text/phrase"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/localize"
)

// LocalizeResult says at which vertices a linear system is localizable.
type LocalizeResult struct{ *localize.Localizability }

// Localize tests whether the series of a vertex determines the whole state of a
// system, at the given vertices or at all; see [localize.Localize].
func Localize(system *local.System, vertices ...int) (*LocalizeResult, error) {
	return compute("The test of localizability", func(ctx context.Context) (*LocalizeResult, error) {
		result, err := localize.Localize(ctx, system, vertices...)
		if err != nil {
			return nil, err
		}
		return &LocalizeResult{result}, nil
	})
}

// count returns the number of tested vertices at which the system is localizable.
func (r *LocalizeResult) count() (count int) {
	for _, v := range r.Verdicts {
		if v.Localizable {
			count++
		}
	}
	return count
}

// Finding says at how many vertices the system is localizable.
func (r *LocalizeResult) Finding() string {
	if len(r.Verdicts) > 1 {
		return fmt.Sprintf("The system is localizable at %d of the %d vertices tested.", r.count(), len(r.Verdicts))
	}
	verb := "is not"
	if r.Everywhere() {
		verb = "is"
	}
	return fmt.Sprintf("The system %s localizable at %s.", verb, r.System.Label(r.Verdicts[0].Vertex))
}

// Card summarises the verdicts.
func (r *LocalizeResult) Card() display.Figure {
	arithmetic := "floating point: the staircase and the Hautus test"
	if r.Exact {
		arithmetic = "exact"
	}
	return basis{cautions: r.Cautions}.card("Localizability", []display.Fact{
		{Name: "Vertices", Value: r.System.Len()},
		{Name: "Localizable at", Value: fmt.Sprintf("%d of %d tested", r.count(), len(r.Verdicts))},
		{Name: "Strongly connected", Value: r.System.StronglyConnected()},
		{Name: "Arithmetic", Value: arithmetic},
	}, r.Drawing(), r.Margins(), r.Table().Title("Verdicts")).Lead(r.Finding())
}

// Figures returns nothing, as the card holds every view.
func (r *LocalizeResult) Figures() []display.Figure { return nil }

// JSON returns the verdicts as an object.
func (r *LocalizeResult) JSON() map[string]any {
	verdicts := make([]map[string]any, len(r.Verdicts))
	for i, v := range r.Verdicts {
		verdicts[i] = map[string]any{
			"vertex": r.System.Label(v.Vertex), "localizable": v.Localizable,
			"rank": v.Rank, "margin": v.Margin, "hidden": v.Hidden,
		}
	}
	return basis{cautions: r.Cautions}.object(map[string]any{"verdicts": verdicts, "exact": r.Exact})
}

// The two verdicts have the first two colours of the palette in every figure.
const localizable, notLocalizable = "Localizable", "Not localizable"

// Drawing colours the dependency graph by the verdicts.
func (r *LocalizeResult) Drawing() display.Figure {
	groups := make([]string, r.System.Len())
	for _, v := range r.Verdicts {
		groups[v.Vertex] = notLocalizable
		if v.Localizable {
			groups[v.Vertex] = localizable
		}
	}
	return dependencyGraph(r.System, groups, []string{localizable, notLocalizable}).Title("Localizability by vertex")
}

// Margins draws the Hautus margin of each tested vertex.
func (r *LocalizeResult) Margins() display.Figure {
	yes := display.Points{Name: localizable, Color: display.SeriesColor(0)}
	no := display.Points{Name: notLocalizable, Color: display.SeriesColor(1), Shape: display.Cross}
	var names []string
	for i, v := range r.Verdicts {
		points := &no
		if v.Localizable {
			points = &yes
		}
		points.X, points.Y = append(points.X, float64(i)), append(points.Y, v.Margin)
		names = append(names, r.System.Label(v.Vertex))
	}
	axes := display.Axes{
		X: display.Axis{Label: "Vertex", Categories: names},
		Y: display.Axis{Label: "Margin, relative to ‖A‖", Log: true},
	}
	return display.Plot(axes, occupied(yes, no)...).Title("Hautus margin")
}

// occupied returns the sets that have a point.
func occupied(sets ...display.Points) (layers []display.Layer) {
	for _, set := range sets {
		if len(set.Y) > 0 {
			layers = append(layers, set)
		}
	}
	return layers
}

// Table lists the verdicts, with the first six hidden eigenvalues of each.
func (r *LocalizeResult) Table() display.Figure {
	const mostHidden = 6
	var rows [][]any
	for _, v := range r.Verdicts {
		hidden := rowsOf(len(v.Hidden), func(k int) string { return display.Format(v.Hidden[k]) })
		rows = append(rows,
			[]any{r.System.Label(v.Vertex), v.Localizable, v.Rank, v.Margin, phrase.List("%s", hidden, mostHidden)})
	}
	return display.Table([]string{"Vertex", "Localizable", "Rank of R", "Margin", "Hidden eigenvalues"}, rows)
}
