// Package scc finds the strongly connected components of a directed graph.
package scc

import "slices"

// Find labels the strongly connected components of the graph in which node i
// links to targets[start[i]:start[i+1]]. It returns each node's component and
// the number of components.
//
// Components are numbered in reverse topological order: a link between two
// components goes from the higher number to the lower, so no link leaves
// component 0. Time and memory are linear in the size of the graph, and a long
// path does not deepen the call stack.
func Find[S, T ~int | ~int32](start []S, targets []T) (component []int32, count int) {
	const open = -1
	n := max(len(start)-1, 0)
	component = slices.Repeat([]int32{open}, n)

	// Tarjan's search. low[v] is 0 until v is reached, and then the earliest
	// arrival time of an open node that v is known to reach.
	type frame struct {
		node, arrival int32
		next          S
	}
	var (
		low     = make([]int32, n)
		waiting = make([]int32, 0, n)
		path    = make([]frame, 0, n)
		clock   int32
	)
	enter := func(v int32) {
		clock++
		low[v] = clock
		waiting = append(waiting, v)
		path = append(path, frame{v, clock, start[v]})
	}
	for root := range int32(n) {
		if low[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			v := top.node
			for ; top.next < start[v+1] && low[targets[top.next]] != 0; top.next++ {
				if w := targets[top.next]; component[w] == open {
					low[v] = min(low[v], low[w])
				}
			}
			if top.next < start[v+1] {
				enter(int32(targets[top.next])) // the loop above reads its result on the way back
				continue
			}
			if low[v] == top.arrival {
				for component[v] == open {
					component[waiting[len(waiting)-1]] = int32(count)
					waiting = waiting[:len(waiting)-1]
				}
				count++
			}
			path = path[:len(path)-1]
		}
	}
	return component, count
}
