package tnkit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/watch"
)

// RegionsOptions configures [Regions].
type RegionsOptions = watch.RegionsOptions

// RegionsResult compares all regions, with their figures.
type RegionsResult struct {
	*watch.Comparison
	setting geography
}

// Regions takes each region in turn as the focal one, and gives its imports, exports,
// π-mass and the paths that contraction invents; see package [watch].
func Regions(net Source, opts RegionsOptions) (*RegionsResult, error) {
	holdings, result, err := analyseRows("Regions", net,
		func(ctx context.Context, holdings *Network, log *events.Log) (*watch.Comparison, error) {
			return watch.Regions(ctx, holdings.Network, log, opts)
		})
	if err != nil {
		return nil, err
	}
	return &RegionsResult{result, geographyOf(net, holdings)}, nil
}

// On returns the result with its map drawn on the given boundaries.
func (r *RegionsResult) On(boundaries *geo.Map) *RegionsResult {
	return &RegionsResult{r.Comparison, geography{r.setting.net, boundaries}}
}

func (r *RegionsResult) basis() basis { return basis{r.Log.Provenance(), r.Options, r.Cautions} }

// Finding names the region with the highest import pressure.
func (r *RegionsResult) Finding() string {
	top := slices.MaxFunc(r.Regions, func(a, b watch.Region) int {
		return cmp.Compare(a.ImportPressure(), b.ImportPressure())
	})
	imports := 0.0
	for _, region := range r.Regions {
		imports += region.Imports
	}
	if imports == 0 {
		return "No row leads from one region to another."
	}
	return fmt.Sprintf("Of %s, %s with %s has the highest import pressure: "+
		"a weight of %s for each holding, against %s in all regions together.",
		counted(len(r.Regions), "region"), r.name(top.Code), counted(top.Holdings, "holding"),
		display.Format(roughly(top.ImportPressure())), display.Format(roughly(imports/float64(r.Log.Nodes()))))
}

// name writes a region for a sentence, with the name that its map gives it.
func (r *RegionsResult) name(code string) string {
	if atlas := r.setting.atlas(); atlas != nil {
		if k, found := atlas.Find(code); found {
			return regionName(atlas.Regions[k])
		}
	}
	return strconv.Quote(code)
}

// Card shows the map of import pressure, and the table.
func (r *RegionsResult) Card() display.Figure {
	facts := []display.Fact{
		{Name: "Rows", Value: display.Format(r.Log.Len()) + ", from " + spanOf(r.Log)},
		{Name: "Pairs", Value: "ordered pairs of a region's holdings that a path joins, truly and after contraction"},
	}
	return r.basis().card("Each region as the focal one", facts, r.Map("import_pressure"), r.Table()).Lead(r.Finding())
}

// Figures returns nothing: the card has all.
func (r *RegionsResult) Figures() []display.Figure { return nil }

var (
	regionHeader = []string{
		"Region", "Holdings", "Weight within", "Imports", "Exports", "Import pressure", "Share of weight", "π-mass",
		"Pairs", "Pairs after contraction",
	}
	regionKeys = []string{
		"region", "holdings", "within", "imports", "exports", "import_pressure", "share", "mass",
		"pairs", "contracted_pairs",
	}
)

func (r *RegionsResult) rows() [][]any {
	return rowsOf(len(r.Regions), func(k int) []any {
		g := r.Regions[k]
		return []any{
			g.Code, g.Holdings, g.Within, g.Imports, g.Exports, g.ImportPressure(),
			display.Percent(g.Share), display.Percent(g.Mass), g.Pairs.Holdings, g.Pairs.Contracted,
		}
	})
}

// Table has a row for each region.
func (r *RegionsResult) Table() display.Figure {
	return display.Table(regionHeader, r.rows()).Keys(regionKeys...)
}

// JSON has the key regions.
func (r *RegionsResult) JSON() map[string]any {
	return r.basis().object(map[string]any{"regions": recordsOf(regionKeys, r.rows()...)})
}

// Map colours the regions by a column of the table, which is named by its key, such as
// "import_pressure" or "mass". Regions without a place are drawn as bars instead.
func (r *RegionsResult) Map(key string) display.Figure {
	column := slices.Index(regionKeys, key)
	if column < 1 {
		return display.Failure(fmt.Errorf("a map of the regions shows one of %q, not %q", regionKeys[1:], key))
	}
	axis, rows := display.Axis{Label: regionHeader[column]}, r.rows()
	codes, values := make([]string, len(rows)), make([]float64, len(rows))
	for k, row := range rows {
		switch codes[k] = r.Regions[k].Code; value := row[column].(type) {
		case int:
			values[k] = float64(value)
		case float64:
			values[k] = value
		case display.Percent:
			values[k], axis.Percent = float64(value), true
		}
	}
	title := axis.Label + " by region"
	if !r.setting.known() {
		return display.Plot(display.Axes{X: display.Axis{Label: "Region", Categories: codes}, Y: axis},
			display.Bars{Y: values}).Title(title).Interactive()
	}
	view, err := r.setting.view()
	if err != nil {
		return display.Failure(err)
	}
	opts := view.options()
	opts.Color, opts.AreaValues = axis, slices.Repeat([]float64{math.NaN()}, len(opts.Areas))
	for k, code := range codes {
		if area, found := view.atlas.Find(code); found {
			opts.AreaValues[area] = values[k]
			continue
		}
		addNode(&opts, view.centre(code), code, true)
		opts.Values = append(opts.Values, values[k])
	}
	return display.Graph(len(opts.X), nil, opts).Title(title).Caption(view.caption())
}
