// Package temporal holds the temporal network: labelled nodes and a sequence
// of evenly spaced snapshots, with a time axis and node attributes.
//
// A [Network] is read-only and safe for concurrent use. It stores only the
// links that ever occur, and an undirected link once. Whether the snapshots are
// kept as bit sets, index lists or dense rows is chosen from the data and does
// not show in any result.
//
// Nodes and snapshots are numbered from 0. Make a network with a [Builder] or
// with [FromMatrices] or [FromGraphs], or read one with package netio.
package temporal
