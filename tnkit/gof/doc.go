// Package gof tests whether a model could have produced an observed temporal
// network.
//
// [Fit] draws B replicates from a [Model], measures the same curves on each of
// them and on the observation, and ranks the B + 1 networks by how extreme their
// curves are. If k replicates are at least as extreme as the observation,
//
//	p = (1 + k) / (1 + B).
//
// There is one p for all days and all curves, so a true model is rejected at
// level α in at most a share α of trials. Pointwise bands, which are reported
// too, give no such promise: a true model leaves them somewhere in most trials.
// A model that was fitted to the observation is rejected less often than α.
//
// Each curve orders the networks twice: by the area measure of the global rank
// envelope test (Myllymäki and Mrkvička, "GET: Global envelopes in R"), and by its
// average. A network is as extreme as its most extreme place in any of these
// orders, so a long curve cannot drown a short one. Ties go to the larger area.
//
// # Several machines
//
// Replicate i depends on the seed and i alone. [Simulate] computes one [Shard]
// of the replicates, and [Merge] makes of all shards what Fit would return.
package gof
