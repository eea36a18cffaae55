// Package huge puts large arrays on huge pages where the system allows, as NumPy
// does. Touching fresh memory page by page can cost as much as the work done in it.
package huge

import "unsafe"

const pageSize = 2 << 20

// Make is make([]T, n).
func Make[T any](n int) []T {
	values := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(*new(T)); size >= pageSize/2 {
		start := uintptr(unsafe.Pointer(&values[0]))
		advise(start&^(pageSize-1), (start+size+pageSize-1)&^(pageSize-1))
	}
	return values
}

// Slab cuts many small arrays from a few large ones. Its zero value is ready to use.
type Slab[T any] struct {
	free  []T
	taken int
}

// Take is make([]T, n).
func (s *Slab[T]) Take(n int) []T {
	if n > len(s.free) {
		s.free = Make[T](max(n, min(8*s.taken, pageSize/int(unsafe.Sizeof(*new(T))))))
	}
	values := s.free[:n:n]
	s.free, s.taken = s.free[n:], s.taken+n
	return values
}
