// Package walk finds where a random walk on each snapshot spends its time, and
// how that mass divides between the farms and the regions of a hybrid network
// (the π-mass of T. Qin's post on hybrid COROP-farm networks).
//
// A snapshot is rarely strongly connected, so a plain walk has no single
// stationary distribution. Each [Kind] of walk settles that in its own way. The
// post makes its walks lazy; laziness changes how fast a walk settles and never
// where, so there is no option for it.
//
// Any temporal network without negative weights will do. The work for a
// snapshot depends on its links, not on the number of nodes.
package walk
