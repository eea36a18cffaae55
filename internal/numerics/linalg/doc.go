// Package linalg holds the dense kernels and eigensolvers under tnkit's methods.
//
// Matrices are gonum's. Arguments are never changed unless they are named dst,
// and shapes that do not fit are a mistake of the caller and cause a panic. On
// one machine, every result is the same for any number of workers.
package linalg
