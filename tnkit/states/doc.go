// Package states finds the recurring states of a temporal network, the moments at
// which it changes, and its unusual snapshots.
//
// Each snapshot that has a link gets twelve coordinates, by a regularised
// correspondence analysis of the square roots of the weights. They say which links
// are active, and not how many, and no single link can dominate them.
//
// States come from splitting the snapshots in two by k-means, again and again.
// Changes are steps in the coordinates or in the overall activity, found by moving
// sums after the rhythm is taken off.
//
// Bursts of one link or one node also make clusters and steps, and a slow drift
// can be cut anywhere. So one rule decides what is reported: the nodes are divided
// into two halves at random, each half is analysed on its own, and both must show
// the finding, beyond what their own recent past predicts.
package states
