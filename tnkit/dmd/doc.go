// Package dmd computes the dynamic mode decomposition of a temporal network,
// after L. Lacasa, "Eigendecompositions of temporal networks" (arXiv:2509.03135).
//
// It looks for the linear rule that best turns each flattened snapshot into the
// next. With the snapshots but the last as the columns of S₁ = U·Σ·Vᵀ, cut to
// some rank, and those but the first as the columns of S₂, the reduced operator is
//
//	K̃ = Uᵀ·S₂·V·Σ⁻¹ = W·Λ·W⁻¹
//
// and the exact modes are the columns of S₂·V·Σ⁻¹·W. Each is a pattern of links
// that is multiplied by its eigenvalue λ at every step, so it grows, decays or
// oscillates.
//
// # Delays
//
// With d delays a column holds d + 1 successive snapshots. That lets a pattern
// oscillate on its own, as when all links rise and fall together. The stacked
// matrix is never built: its inner products are sums of those of the snapshots.
//
// # Conventions
//
// Inner products are those of whole n × n matrices, so an undirected link counts
// twice. Modes are numbered from 1, a conjugate pair counting as one: first
// those that have the period of a rhythm, as package rhythm finds them, and then
// the others by the energy that they carry. A mode has unit norm, and its entry of largest magnitude is
// real and positive. With delays, it is the part that belongs to the earliest
// snapshot of a column. Amplitudes are fitted to all snapshots by least squares.
package dmd
