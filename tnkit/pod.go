package tnkit

import (
	"fmt"
	"sync"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/pod"
)

// PODOptions says how many modes [POD] finds, and which snapshots it leaves out.
// The zero value asks for ten modes of all snapshots.
type PODOptions = pod.Options

// PODResult is a proper orthogonal decomposition with its figures. Modes are
// numbered from 1.
type PODResult struct {
	*pod.Result
	options PODOptions

	tested    sync.Once
	shiftTest *pod.ShiftTest
	shiftErr  error
}

// POD finds the patterns of links that carry most of a network's variation, and
// the path of its snapshots among them. See package [pod].
func POD(net Source, opts PODOptions) (*PODResult, error) {
	result, err := analyse("POD", pod.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	return &PODResult{Result: result, options: opts}, nil
}

// ShiftTest says which modes exceed those of a network whose links are shifted
// independently in time: see [pod.ShiftTest]. It runs once, when the card, the
// table or this method first needs it.
func (r *PODResult) ShiftTest() (*pod.ShiftTest, error) {
	r.tested.Do(func() { r.shiftTest, r.shiftErr = compute("The test of the modes", r.Result.ShiftTest) })
	return r.shiftTest, r.shiftErr
}

func (r *PODResult) basis() basis { return basis{r.Network.Provenance(), r.options, r.Cautions} }

// Projection holds the coordinates of another network's snapshots. It is a gonum
// matrix with a row for each.
type Projection struct {
	*pod.Projection
	modesOf string // the input of the decomposed network
}

// Project returns the coordinates of another network's snapshots, and how many
// nodes and links the two networks share: see [pod.Result.Project].
func (r *PODResult) Project(other Source) (*Projection, error) {
	net := networkOf(other)
	if net == nil {
		return nil, errNoNetwork
	}
	p, err := r.Result.Project(net)
	if err != nil {
		return nil, err
	}
	decomposed := r.Network.Provenance()
	doubt.Inherit(p, doubt.Join(net.Provenance().Cautions, decomposed.Cautions))
	return &Projection{p, decomposed.Input}, nil
}

// Card says what the two networks share, and plots the first three coordinates.
func (p *Projection) Card() display.Figure {
	outOf := func(part, whole int) string { return display.Format(part) + " of its " + display.Format(whole) }
	facts := []display.Fact{
		snapshotsFact(p.Network.Axis(), p.Network.Len()),
		{Name: "Shared nodes", Value: outOf(p.SharedNodes, p.Network.Nodes())},
		{Name: "Shared links", Value: outOf(p.SharedLinks, len(p.Network.Links()))},
		{Name: "Weight on shared links", Value: display.Percent(p.SharedWeight)},
	}
	if p.modesOf != "" {
		facts = append(facts, display.Fact{Name: "Modes of", Value: p.modesOf})
	}
	_, rank := p.Dims()
	name := func(k int) string { return fmt.Sprint("Mode ", k) }
	plot := coordinateLines(p.Network.Axis(), p.Dense, leadingModes(rank), name)
	return basis{p.Network.Provenance(), nil, p.Cautions}.card("Projection on the modes", facts, plot)
}
