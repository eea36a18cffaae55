package tnkit

import (
	"maps"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/text/jsonvalue"
	"github.com/tnkit/tnkit/internal/text/settings"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Result is what an analysis returns. A cell, the command and a report all show
// a result through these methods, so they say the same.
type Result interface {
	// Finding says in one plain sentence what was found, or that nothing stands out.
	Finding() string
	// Card is the summary that [display.Show] shows.
	Card() display.Figure
	// Figures are the views that follow the card in a report.
	Figures() []display.Figure
	// Table is the main table, which saves as CSV or JSON.
	Table() display.Figure
	// JSON is the object that the command prints for --json, ready for encoding/json.
	JSON() map[string]any
}

// basis is what a result rests on. Every card and JSON object is made through
// it, so that each names its input, its settings and all its doubts.
type basis struct {
	// provenance is that of the analysed network.
	provenance temporal.Provenance
	// options is the analysis's options struct as the user gave it, or nil.
	options any
	// cautions are the result's own doubts.
	cautions doubt.Cautions
}

// rowsBasis is the basis of a result that reads a log. The choice of bins does not concern it.
func rowsBasis(log *events.Log, options any, cautions doubt.Cautions) basis {
	return basis{withoutBinChoice(log.Provenance()), options, cautions}
}

func withoutBinChoice(p temporal.Provenance) temporal.Provenance {
	p.Cautions = p.Without("bin_chosen")
	return p
}

func (b basis) settings() []string {
	return append(append([]string{}, b.provenance.Settings...), settings.Of(b.options)...)
}

func (b basis) doubts() doubt.Cautions { return doubt.Join(b.provenance.Cautions, b.cautions) }

// card is [display.Card] with the input, the weights and the settings after the facts.
func (b basis) card(title string, facts []display.Fact, figures ...display.Figure) display.Figure {
	for _, fact := range []display.Fact{
		{Name: "Input", Value: b.provenance.Input},
		{Name: "Weights", Value: b.provenance.Weights},
		{Name: "Settings", Value: strings.Join(b.settings(), "; ")},
	} {
		if fact.Value != "" {
			facts = append(facts, fact)
		}
	}
	return display.Card(title, facts, b.doubts().Doubts, figures...)
}

// object returns a result's own keys with those that every result has. Undefined
// values become null, complex numbers pairs and matrices arrays of rows.
func (b basis) object(keys map[string]any) map[string]any {
	doubts := b.doubts()
	object := map[string]any{
		"input": b.provenance.Input, "weights": b.provenance.Weights, "settings": b.settings(),
		"doubts": doubts.Doubts, "doubt_codes": doubts.DoubtCodes,
	}
	maps.Copy(object, keys)
	return jsonvalue.Of(object).(map[string]any)
}
