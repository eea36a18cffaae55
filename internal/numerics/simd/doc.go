// Package simd holds the inner loops of tnkit's linear algebra.
//
// Each kernel has a portable version, which defines it, and versions in AVX2
// and AVX-512 assembly, of which the best is chosen when the program starts.
// They differ in rounding only. The build tag purego leaves the assembly out.
package simd

//go:generate go run -C gen . -pkg simd -out ../kernels_amd64.s -stubs ../kernels_amd64.go
