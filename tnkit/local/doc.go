// Package local learns about a whole network from what one vertex sees. It
// implements "Data-driven network analysis using local delay embeddings".
//
// # Systems
//
// A [System] is the linear map x(k+1) = A x(k). Make one from a matrix
// ([NewSystem]), a differential equation ([SampleODE]), a graph ([Laplacian],
// [WaveSystem]) or a nonlinear map and a dictionary of observables ([Lift]).
// Vertices count from 0 and are labelled x1, x2, … as in the paper.
//
// # Localizability
//
// A system is localizable at a vertex if that vertex's series determines the
// whole state. Package localize decides this, and names the eigenvalues that stay
// hidden. [System.HiddenState] recovers the state.
//
// # One vertex's series
//
// [Fit] is given the series alone. Its [Model] has the eigenvalues, each with
// an error estimate, the companion matrix, predictions and the vertex's
// eigenvector components. The series may have noise in its samples or in its
// dynamics. [FitBlock] fits several series together.
//
// # Decentralised clustering
//
// Package cluster lets a wave run over a graph. Every vertex passes its own samples
// to [Listen] and labels itself by the signs of its eigenvector components.
package local
