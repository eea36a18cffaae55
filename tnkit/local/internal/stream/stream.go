// Package stream numbers the random streams of the local methods. They lie apart
// from those of the generators, so that a graph and a start can share a seed.
package stream

const (
	// Start draws the state from which a system runs.
	Start = 1<<40 + iota
	// Probe draws what a method uses for its own purposes, such as trial states.
	Probe
	// Parameter draws the weights of a system.
	Parameter
	// Noise + v draws the errors in the samples of vertex v.
	Noise
)
