package tnkit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/geo"
)

// Exploration is a first look at a network: the main analyses, each with its finding.
type Exploration struct {
	Sections []Section
	basis    basis
}

// Section is one analysis of an [Exploration].
type Section struct {
	// Key names it in JSON, as "rhythms" does, and Heading in the report.
	Key, Heading string
	// Finding says what was found or, if Result is nil, why there is none.
	Finding string
	// Call gives the section alone, for a network named net. Command does so from a shell.
	Call, Command string
	// Result is the analysis's result, such as a *RhythmResult, or nil.
	Result Result
}

// Explore runs the main analyses with their defaults: activity, times between events,
// rhythms, states and changes, modes, clusters, contact chains, the nodes that matter and,
// if the nodes have regions, those. An analysis that does not apply, or is too large, says
// so in its section and does not stop the others.
func Explore(net Source) (*Exploration, error) {
	whole, err := holdingsOf(net)
	if err != nil {
		return nil, err
	}
	// The report names its input once, and explains the bins in a section of their own.
	provenance := withoutBinChoice(whole.Provenance())
	e := &Exploration{basis: basis{provenance: provenance}}
	provenance.Input, provenance.Settings = "", nil
	x := explorer{source: net, whole: whole}
	if x.net, err = whole.part(whole.WithProvenance(provenance), nil); err != nil {
		return nil, err
	}
	for _, analysis := range x.plan() {
		section, err := analysis.run()
		switch {
		case errors.Is(err, errInterrupted):
			return nil, err
		case err != nil:
			section.Result, section.Finding = nil, fmt.Sprintf("Not computed: %v.", err)
		case section.Finding == "":
			section.Finding = section.Result.Finding()
		}
		section.Key, section.Heading = analysis.key, analysis.heading
		e.Sections = append(e.Sections, section)
	}
	return e.On(geographyOf(net, whole).boundaries), nil
}

// On returns the exploration with its maps drawn on the given boundaries.
func (e *Exploration) On(boundaries *geo.Map) *Exploration {
	moved := &Exploration{slices.Clone(e.Sections), e.basis}
	for i, section := range e.Sections {
		switch r := section.Result.(type) {
		case *RegionsResult:
			moved.Sections[i].Result = r.On(boundaries)
		case *HybridResult:
			moved.Sections[i].Result = r.On(boundaries)
		}
	}
	return moved
}

func (e *Exploration) title() string {
	if input := e.basis.provenance.Input; input != "" {
		return "A first look at " + input
	}
	return "A first look"
}

// Finding is that of the first section, on what was loaded.
func (e *Exploration) Finding() string { return e.Sections[0].Finding }

// Card is the whole report. Saved as HTML, it is one page that needs no network.
func (e *Exploration) Card() display.Figure {
	sections := rowsOf(len(e.Sections), func(i int) display.Section {
		s := e.Sections[i]
		section := display.Section{Heading: s.Heading, Finding: s.Finding, Code: s.Call}
		if s.Command != "" {
			section.Code += "\n" + s.Command
		}
		if s.Result == nil {
			return section
		}
		card := s.Result.Card().Title("")
		if err := card.Err(); err != nil {
			card = display.Text(fmt.Sprintf("The figures could not be drawn: %v.", err))
		}
		section.Figures = []display.Figure{card}
		return section
	})
	return display.Report(e.title(), sections...)
}

// Summary lists the findings alone.
func (e *Exploration) Summary() display.Figure {
	return e.basis.card(e.title(), rowsOf(len(e.Sections), func(i int) display.Fact {
		return display.Fact{Name: e.Sections[i].Heading, Value: e.Sections[i].Finding}
	}))
}

// Figures returns nothing: the card has all.
func (e *Exploration) Figures() []display.Figure { return nil }

// Table lists the findings, with the call that gives each.
func (e *Exploration) Table() display.Figure {
	return display.Table([]string{"Section", "Finding", "Call"}, rowsOf(len(e.Sections), func(i int) []any {
		return []any{e.Sections[i].Heading, e.Sections[i].Finding, e.Sections[i].Call}
	})).Keys("section", "finding", "call")
}

// JSON has a key for each section. Its object is that of the section's own command,
// with finding and computed besides.
func (e *Exploration) JSON() map[string]any {
	object := e.basis.object(nil)
	for _, s := range e.Sections {
		section := map[string]any{}
		if s.Result != nil {
			section = s.Result.JSON()
		}
		section["finding"], section["computed"] = s.Finding, s.Result != nil
		object[s.Key] = section
	}
	return object
}
