package linalg

import (
	"cmp"
	"math"
	"slices"
)

// ordering is an order in which to eliminate the rows of a sparse Hermitian matrix,
// with the pattern of the factor L that it gives. Each step eliminates a supernode:
// some rows whose columns of L have the same pattern.
type ordering struct {
	order []int32 // the rows, as they are eliminated
	below []int32 // for each step, the later rows in which its columns have entries
	steps []ends  // of each step, after a first of zeros
	// size is the number of entries of L, and updates that of multiplications in finding it.
	size, updates float64
}

// ends holds the lengths of an ordering's lists after a step.
type ends struct{ order, below int }

func (o *ordering) rowsBelow(step int32) []int32 {
	return o.below[o.steps[step].below:o.steps[step+1].below]
}

// endStep completes the step whose rows have been appended to order and to below.
func (o *ordering) endStep() {
	last := o.steps[len(o.steps)-1]
	for i := range len(o.order) - last.order {
		length := float64(len(o.below) - last.below + i)
		o.size, o.updates = o.size+length, o.updates+length*length/2
	}
	o.steps = append(o.steps, ends{len(o.order), len(o.below)})
}

// quotientGraph is the part of the matrix that is still to be eliminated. The rows
// in the column of an earlier step are all joined to each other; it stores such a
// clique as the number of that step. Rows with the same neighbours form a group, for
// which the first of them stands.
type quotientGraph struct {
	ordering
	neighbours [][]int32 // by entries of the matrix itself that no clique covers
	cliques    [][]int32 // that each row belongs to
	hub        []bool    // rows that are left to the end, and whose lists are not kept
	members    []int32   // for each row, the size of the group that it stands for, or 0
	next       []int32   // for each row, the next of its group, in a circle
	queue      degreeQueue

	seen     []int32 // for each row, 1 + the last step whose column holds it
	absorbed []bool  // for each clique, whether a later one contains it
	counted  []int32 // for each clique, 1 + the step for which outside was counted
	outside  []int32 // for each clique, its rows that are not in the present column
	column   []group // the groups in the present column
}

// group is a group of rows in the column of the present step.
type group struct {
	row    int32
	degree int32  // a bound on its neighbours outside the column
	hash   uint32 // of its lists
}

// minimumDegree orders the rows by the rule of Amestoy, Davis and Duff, "An
// approximate minimum degree ordering algorithm". It returns nil as soon as affordable
// refuses the likely size of the factor.
func minimumDegree(n int, entries []Entry, affordable func(size, updates float64) bool) *ordering {
	g := newQuotientGraph(n, entries)
	for g.queue.size > 0 {
		length := float64(g.eliminate(g.queue.pop()))
		// Later columns are seldom shorter, until fewer rows than that are left.
		left := max(0, float64(n-len(g.order))-length)
		if !affordable(g.size+left*length, g.updates+left*length*length/2) {
			return nil
		}
	}
	if len(g.order) < n {
		for i, hub := range g.hub {
			if hub {
				g.order = append(g.order, int32(i))
			}
		}
		g.endStep()
	}
	if !affordable(g.size, g.updates) {
		return nil
	}
	return new(g.ordering)
}

func newQuotientGraph(n int, entries []Entry) *quotientGraph {
	g := &quotientGraph{
		ordering:   ordering{order: make([]int32, 0, n), steps: make([]ends, 1, n+1)},
		neighbours: make([][]int32, n), cliques: make([][]int32, n), hub: make([]bool, n), queue: newDegreeQueue(n),
		members: make([]int32, n), next: make([]int32, n),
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
		g.hub[i], g.members[i], g.next[i] = len(list) > hubDegree, 1, int32(i)
		if !g.hub[i] {
			g.queue.push(int32(i), min(len(list), n-1))
		}
	}
	return g
}

// eliminate makes the neighbours of the pivot's group, direct or through cliques, a new
// clique, and returns their number.
func (g *quotientGraph) eliminate(pivot int32) (length int) {
	step := int32(len(g.steps) - 1)
	g.order, g.members[pivot], g.column = g.appendGroup(g.order, pivot), 0, g.column[:0]
	gather := func(rows []int32) {
		for _, i := range rows {
			if g.members[i] > 0 && g.seen[i] <= step {
				g.seen[i], g.below = step+1, g.appendGroup(g.below, i)
				if !g.hub[i] {
					g.column = append(g.column, group{row: i})
				}
			}
		}
	}
	gather(g.neighbours[pivot])
	for _, c := range g.cliques[pivot] {
		if !g.absorbed[c] {
			gather(g.rowsBelow(c))
			g.absorbed[c] = true
		}
	}
	g.endStep()

	for _, x := range g.column {
		for _, c := range g.cliques[x.row] {
			if g.counted[c] <= step {
				g.counted[c], g.outside[c] = step+1, int32(len(g.rowsBelow(c)))
			}
			g.outside[c] -= g.members[x.row]
		}
	}
	for k, x := range g.column {
		g.queue.remove(x.row)
		g.column[k] = g.prune(x.row, step)
	}
	g.mergeGroups()
	length = len(g.rowsBelow(step))
	for _, x := range g.column {
		if members := int(g.members[x.row]); members > 0 {
			g.queue.push(x.row, min(length+int(x.degree), len(g.seen)-len(g.order))-members)
		}
	}
	return length
}

// appendGroup appends the rows that row i stands for.
func (g *quotientGraph) appendGroup(rows []int32, i int32) []int32 {
	for range g.members[i] {
		rows, i = append(rows, i), g.next[i]
	}
	return rows
}

// prune puts row i in the clique of the step, and drops what that covers from its lists.
func (g *quotientGraph) prune(i, step int32) group {
	x, cliques, neighbours := group{row: i}, g.cliques[i][:0], g.neighbours[i][:0]
	for _, c := range g.cliques[i] {
		if g.outside[c] == 0 {
			g.absorbed[c] = true
		}
		if !g.absorbed[c] {
			cliques, x.degree, x.hash = append(cliques, c), x.degree+g.outside[c], x.hash+uint32(c)
		}
	}
	for _, j := range g.neighbours[i] {
		if g.members[j] > 0 && g.seen[j] <= step {
			neighbours, x.degree, x.hash = append(neighbours, j), x.degree+g.members[j], x.hash+uint32(j)
		}
	}
	g.cliques[i], g.neighbours[i] = append(cliques, step), neighbours
	return x
}

// mergeGroups joins the groups of the present column that have the same lists.
func (g *quotientGraph) mergeGroups() {
	slices.SortFunc(g.column, func(a, b group) int { return cmp.Compare(a.hash, b.hash) })
	for k := 1; k < len(g.column); k++ {
		i, j := g.column[k].row, g.column[k-1].row
		if g.column[k].hash == g.column[k-1].hash &&
			slices.Equal(g.cliques[i], g.cliques[j]) && slices.Equal(g.neighbours[i], g.neighbours[j]) {
			g.members[i], g.members[j] = g.members[i]+g.members[j], 0
			g.next[i], g.next[j] = g.next[j], g.next[i]
		}
	}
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
