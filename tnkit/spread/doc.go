// Package spread simulates outbreaks on an event log, and chooses the nodes that
// detect most of them.
//
// Each row from an infectious node infects a susceptible one with a fixed chance.
// Rows follow one another as in package chains, so a certain transmission without
// recovery infects the seed's outgoing contact chain. A lasting link has one chance,
// at the first moment at which it is open and its sender is infectious.
//
// The model is SI, or SIR with [Options.Recovery], or SEIR with [Options.Latency]
// too. Both periods are exponentially distributed. A seed is infectious at once.
//
// Whether a row transmits, and how long a node's periods are, depends on the seed
// of the random numbers, the run, and that row or node alone. The result is
// therefore the same on any number of cores, and a control measure is compared with
// the very same outbreaks (common random numbers).
package spread
