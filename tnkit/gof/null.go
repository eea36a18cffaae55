package gof

import (
	"github.com/tnkit/tnkit/tnkit/null"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Shuffle returns the model that puts the snapshots in a random order; see
// [null.Shuffle].
func Shuffle(source temporal.Source) Model { return null.Shuffle(source) }

// Rewire returns the model that rewires each snapshot and keeps every node's
// degrees; see [null.Rewire].
func Rewire(source temporal.Source) Model { return null.Rewire(source) }
