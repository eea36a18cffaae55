// Package generators makes temporal networks and graphs from seeded models.
//
// Every generator takes an options struct whose zero value is the setting of
// its source. The same options give the same network on any number of cores,
// and seed 0 is a seed like any other. A probability or a noise level is a
// pointer, because 0 is a valid one: write new(0.3), or leave it nil.
//
// The models of L. Lacasa's "Eigendecompositions of temporal networks" are
// [PeriodicER], [Sinusoids], [WhiteER], [RandomWalk], [DARN], [Logistic], [Life],
// [Permutation] and [NoisySinusoid].
package generators
