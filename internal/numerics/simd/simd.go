package simd

import (
	"iter"
	"unsafe"

	"github.com/tnkit/tnkit/internal/system/huge"
)

// level is an instruction set. Each includes those before it.
type level int

const (
	portable level = iota
	avx2
	avx512
)

var active = best()

// Variants switches to each instruction set that the processor has in turn,
// ending with the best, and yields its name. It is for tests: nothing else may
// compute meanwhile.
func Variants() iter.Seq[string] {
	return func(yield func(string) bool) {
		defer func() { active = best() }()
		for active = portable; active <= best(); active++ {
			if !yield([...]string{"portable", "AVX2", "AVX-512"}[active]) {
				return
			}
		}
	}
}

// Vectorised reports whether assembly is in use.
func Vectorised() bool { return active != portable }

// Floats returns n zeros that start on a cache line, where kernels run fastest.
func Floats(n int) []float64 {
	x := huge.Make[float64](n + 7)
	skip := int(-uintptr(unsafe.Pointer(&x[0])) % 64 / 8)
	return x[skip : skip+n]
}

// Resize returns n zeros as [Floats] does, in the space of x if they fit.
func Resize(x []float64, n int) []float64 {
	if cap(x) < n {
		return Floats(n)
	}
	clear(x[:n])
	return x[:n]
}
