package spread

import (
	"iter"
	"math"
)

// An outbreak lists the nodes that one run infects, in order, seeds first.
type outbreak struct {
	nodes []int32
	// The next counts[k] nodes are infected delays[k] ticks after the run's start. Rows
	// often have only a date, and a large outbreak then has far fewer times than nodes.
	delays []float64
	counts []uint8
	key    draws
}

func (o *outbreak) add(node int32, delay float64) {
	if k := len(o.delays) - 1; k < 0 || o.delays[k] != delay || o.counts[k] == math.MaxUint8 {
		o.delays, o.counts = append(o.delays, delay), append(o.counts, 0)
	}
	o.nodes = append(o.nodes, node)
	o.counts[len(o.counts)-1]++
}

// byDelay yields the nodes in order, in groups that have the same delay.
func (o *outbreak) byDelay() iter.Seq2[float64, []int32] {
	return func(yield func(float64, []int32) bool) {
		rest := o.nodes
		for k, count := range o.counts {
			if !yield(o.delays[k], rest[:count]) {
				return
			}
			rest = rest[count:]
		}
	}
}
