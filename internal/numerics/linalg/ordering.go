package linalg

import "math"

// ordering is an order in which to eliminate the rows of a sparse Hermitian matrix,
// with the pattern of the factor L that it gives.
type ordering struct {
	order []int32 // the row that each step eliminates
	// The column of L of step k has its entries in the rows below[start[k]:start[k+1]].
	start []int
	below []int32
	// updates is the number of multiplications in one factorisation.
	updates float64
}

func (o *ordering) column(step int32) []int32 { return o.below[o.start[step]:o.start[step+1]] }

// endColumn completes the step whose rows have been appended to below.
func (o *ordering) endColumn(pivot int32) {
	length := float64(len(o.below) - o.start[len(o.order)])
	o.order, o.start = append(o.order, pivot), append(o.start, len(o.below))
	o.updates += length * length / 2
}

// quotientGraph is the part of the matrix that is still to be eliminated. The rows
// in the column of an earlier step are all joined to each other; it stores such a
// clique as the number of that step.
type quotientGraph struct {
	ordering
	neighbours [][]int32 // by entries of the matrix itself that no clique covers
	cliques    [][]int32 // that each row belongs to
	hub        []bool    // rows that are left to the end, and whose lists are not kept
	queue      degreeQueue

	seen     []int32 // for each row, 1 + the last step whose column holds it
	absorbed []bool  // for each clique, whether a later one contains it
	counted  []int32 // for each clique, 1 + the step for which outside was counted
	outside  []int32 // for each clique, its rows that are not in the present column
}

// minimumDegree orders the rows by the rule of Amestoy, Davis and Duff, "An
// approximate minimum degree ordering algorithm", without their supervariables.
// It returns nil as soon as affordable refuses the likely size of the factor.
func minimumDegree(n int, entries []Entry, affordable func(entries, updates float64) bool) *ordering {
	g := newQuotientGraph(n, entries)
	for g.queue.size > 0 {
		pivot := g.queue.pop()
		g.eliminate(pivot)
		// Later columns are seldom shorter, until fewer rows than that are left.
		length := float64(len(g.column(int32(len(g.order) - 1))))
		left := max(0, float64(n-len(g.order))-length)
		if !affordable(float64(len(g.below))+left*length, g.updates+left*length*length/2) {
			return nil
		}
	}
	var hubs []int32
	for i, hub := range g.hub {
		if hub {
			hubs = append(hubs, int32(i))
		}
	}
	if h := float64(len(hubs)); !affordable(float64(len(g.below))+h*h/2, g.updates+h*h*h/6) {
		return nil
	}
	for k, hub := range hubs {
		g.below = append(g.below, hubs[k+1:]...)
		g.endColumn(hub)
	}
	return &ordering{g.order, g.start, g.below, g.updates}
}

func newQuotientGraph(n int, entries []Entry) *quotientGraph {
	g := &quotientGraph{
		ordering:   ordering{order: make([]int32, 0, n), start: make([]int, 1, n+1)},
		neighbours: make([][]int32, n), cliques: make([][]int32, n), hub: make([]bool, n), queue: newDegreeQueue(n),
		seen: make([]int32, n), absorbed: make([]bool, n), counted: make([]int32, n), outside: make([]int32, n),
	}
	degrees := make([]int, n)
	for _, e := range entries {
		degrees[e.Row]++
		degrees[e.Column]++
	}
	// A row never has more cliques than it had neighbours.
	space := make([]int32, 4*len(entries))
	for i, d := range degrees {
		g.neighbours[i], g.cliques[i], space = space[:0:d], space[d:d:2*d], space[2*d:]
	}
	for _, e := range entries {
		if e.Row != e.Column {
			g.neighbours[e.Row] = append(g.neighbours[e.Row], e.Column)
			g.neighbours[e.Column] = append(g.neighbours[e.Column], e.Row)
		}
	}
	// Keeping the lists of a row costs the square of its degree.
	hubDegree := int(16 + 2*math.Sqrt(float64(n)))
	for i, list := range g.neighbours {
		g.hub[i] = len(list) > hubDegree
		if !g.hub[i] {
			g.queue.push(int32(i), min(len(list), n-1))
		}
	}
	return g
}

// eliminate makes the pivot's neighbours, direct or through cliques, a new clique.
func (g *quotientGraph) eliminate(pivot int32) {
	step := int32(len(g.order))
	g.seen[pivot] = step + 1
	gather := func(rows []int32) {
		for _, i := range rows {
			if g.seen[i] <= step {
				g.seen[i], g.below = step+1, append(g.below, i)
			}
		}
	}
	gather(g.neighbours[pivot])
	for _, c := range g.cliques[pivot] {
		if !g.absorbed[c] {
			gather(g.column(c))
			g.absorbed[c] = true
		}
	}
	g.endColumn(pivot)

	column := g.column(step)
	for _, i := range column {
		for _, c := range g.cliques[i] {
			if g.counted[c] <= step {
				g.counted[c], g.outside[c] = step+1, int32(len(g.column(c)))
			}
			g.outside[c]--
		}
	}
	for _, i := range column {
		if !g.hub[i] {
			degree := len(column) - 1 + g.prune(i, step)
			g.queue.remove(i)
			g.queue.push(i, min(degree, len(g.seen)-len(g.order)-1))
		}
	}
}

// prune puts row i in the clique of the step, and drops what that covers from its
// lists. It returns a bound on the row's neighbours outside the clique.
func (g *quotientGraph) prune(i, step int32) (degree int) {
	cliques, neighbours := g.cliques[i][:0], g.neighbours[i][:0]
	for _, c := range g.cliques[i] {
		if g.outside[c] == 0 {
			g.absorbed[c] = true
		}
		if !g.absorbed[c] {
			cliques = append(cliques, c)
			degree += int(g.outside[c])
		}
	}
	for _, j := range g.neighbours[i] {
		if g.seen[j] <= step {
			neighbours = append(neighbours, j)
		}
	}
	g.cliques[i], g.neighbours[i] = append(cliques, step), neighbours
	return degree + len(neighbours)
}

// degreeQueue holds rows in a circular list for each degree. The list of degree d
// has the head n + d.
type degreeQueue struct {
	next, previous []int32
	n, size        int
	least          int // no row has a lower degree
}

func newDegreeQueue(n int) degreeQueue {
	q := degreeQueue{next: make([]int32, 2*n), previous: make([]int32, 2*n), n: n}
	for i := range q.next {
		q.next[i], q.previous[i] = int32(i), int32(i)
	}
	return q
}

func (q *degreeQueue) push(i int32, degree int) {
	head := int32(q.n + degree)
	q.next[i], q.previous[i] = q.next[head], head
	q.previous[q.next[head]], q.next[head] = i, i
	q.size, q.least = q.size+1, min(q.least, degree)
}

func (q *degreeQueue) remove(i int32) {
	q.next[q.previous[i]], q.previous[q.next[i]] = q.next[i], q.previous[i]
	q.size--
}

// pop removes and returns a row of the least degree.
func (q *degreeQueue) pop() int32 {
	for int(q.next[q.n+q.least]) >= q.n {
		q.least++
	}
	i := q.next[q.n+q.least]
	q.remove(i)
	return i
}
