package gof

import (
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/null"
	"github.com/tnkit/tnkit/tnkit/statistic"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
	"github.com/tnkit/tnkit/tnkit/walk"
)

// This file offers the usual models and statistics under the test's own name, so
// that a cell needs one package. The test itself depends on none of them.

// Shuffle returns the model that puts the snapshots in a random order; see
// [null.Shuffle].
func Shuffle(source temporal.Source) Model { return null.Shuffle(source) }

// Rewire returns the model that rewires each snapshot and keeps every node's
// degrees; see [null.Rewire].
func Rewire(source temporal.Source) Model { return null.Rewire(source) }

// Daily makes a statistic of a function of one snapshot.
func Daily(name string, measure func(*temporal.Snapshot) float64) Statistic {
	return statistic.Daily(name, measure)
}

// Turnover measures TEA and TNA; see [statistic.Turnover].
func Turnover(opts turnover.Options) Statistic { return statistic.Turnover(opts) }

// FarmMass measures the π-mass on the farms; see [statistic.FarmMass].
func FarmMass(opts walk.Options) Statistic { return statistic.FarmMass(opts) }

// Spectrum measures the magnetic spectrum; see [statistic.Spectrum].
func Spectrum(opts magnetic.Options) Statistic { return statistic.Spectrum(opts) }

// Rhythm measures similarity by lag and the strength of cycles; see [statistic.Rhythm].
func Rhythm() Statistic { return statistic.Rhythm() }
