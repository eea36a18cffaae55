package scc

import (
	"math/rand/v2"
	"testing"
)

func TestAgreesWithTransitiveClosure(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		n := r.IntN(14)
		start, targets := []int{0}, []int32{}
		reach := make([]uint, n)
		for i := range n {
			reach[i] = 1 << i
			for range r.IntN(4) {
				j := r.IntN(n)
				targets = append(targets, int32(j))
				reach[i] |= 1 << j
			}
			start = append(start, len(targets))
		}
		for k := range n {
			for i := range n {
				if reach[i]>>k&1 == 1 {
					reach[i] |= reach[k]
				}
			}
		}
		component, count := Find(start, targets)
		used := map[int32]bool{}
		for i := range n {
			used[component[i]] = true
			for j := range n {
				forth, back := reach[i]>>j&1 == 1, reach[j]>>i&1 == 1
				if (component[i] == component[j]) != (forth && back) || forth && component[i] < component[j] {
					t.Fatalf("nodes %d and %d of %v %v got components %v", i, j, start, targets, component)
				}
			}
		}
		if len(used) != count {
			t.Fatalf("count is %d for components %v", count, component)
		}
	}
}

func TestLongCycle(t *testing.T) {
	const n = 1_000_000
	start, targets := make([]int32, n+1), make([]int32, n)
	for i := range int32(n) {
		start[i+1], targets[i] = i+1, (i+1)%n
	}
	if _, count := Find(start, targets); count != 1 {
		t.Errorf("a cycle has %d components", count)
	}
}
