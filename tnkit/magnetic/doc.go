// Package magnetic computes the spectra of the normalised magnetic Laplacian
// of each snapshot of a temporal network.
//
// For a snapshot with weights A, let S = (A + Aᵀ)/2 and let D hold the row sums
// of S. The Laplacian with charge q is the Hermitian matrix
//
//	L = I − D^(−1/2) (S ∘ exp(iΘ)) D^(−1/2),  Θ(u,v) = 2πq (A(u,v) − A(v,u)) / (A(u,v) + A(v,u)).
//
// Its eigenvalues lie between 0 and 2. At q = 0 it is the normalised Laplacian
// of the undirected graph S; otherwise it responds to flow around cycles.
// Reversing every link leaves the spectrum as it is.
//
// A sparse snapshot falls into many pieces, and each piece without circulation has
// one eigenvalue 0. [Fit] counts those, and keeps the smallest eigenvalues above them.
//
// The operator is that of Fanuel, Alaíz and Suykens, "Magnetic eigenmaps for
// community detection in directed networks", with the weighted phase of T. Qin's
// post on hybrid COROP-farm networks.
package magnetic
