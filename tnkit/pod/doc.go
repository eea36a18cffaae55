// Package pod computes the proper orthogonal decomposition of a temporal
// network, after L. Lacasa, "Eigendecompositions of temporal networks"
// (arXiv:2509.03135).
//
// Each adjacency matrix, less the time mean ⟨A⟩, is flattened into a column
// a(t) of a matrix S. The modes φ₁, φ₂, … are the eigenvectors of S·Sᵀ in the
// order of their eigenvalues, and the coordinates are αₖ(t) = ⟨a(t), φₖ⟩, so that
//
//	A(t) ≈ ⟨A⟩ + α₁(t)·φ₁ + … + αᵣ(t)·φᵣ
//
// with the least squared error that r modes allow: the sum of the eigenvalues
// left out. Inner products are those of whole n × n matrices, so an undirected
// link counts twice.
//
// Modes are numbered from 1. Each has unit norm, and its entry of largest
// magnitude, the first in row order if there is a tie, is positive.
package pod
