// Package chains follows paths that respect time through an event log.
//
// A path is a sequence of rows, each leaving the node at which the one before
// arrived, and none earlier than the one before. The outgoing contact chain of a
// node is the set of other nodes that its paths reach, and the ingoing chain the
// set of those whose paths reach it: M. Nöremark and S. Widgren, "EpiContactTrace:
// an R-package for contact tracing during livestock disease outbreaks and for
// risk-based surveillance".
//
// Rows of equal time follow one another in any order, unless [Options.Strict] is
// set. A lasting link can be crossed at any moment before its end. A row of an
// undirected log leads both ways. Weights play no part.
//
// [Fit] counts the chains of all nodes exactly: small ones by a search each, and the
// others in one pass over the rows for each 512 senders, with a bit for each, whose
// unions are scheduled once. [Trace] gives the members of one node's chains with their
// routes, and [Grow] the growth of reach with time.
package chains
