package spread

import (
	"math"
	"slices"
)

// Detection scores a set of sentinels on outbreaks that played no part in choosing
// them. An outbreak is detected when it infects a sentinel, or begins at one.
type Detection struct {
	// Nodes are the sentinels.
	Nodes []int32
	// Share[k] is the share of the outbreaks that the first k+1 of them detect.
	Share []float64
	// Outbreaks is the number of outbreaks behind Share.
	Outbreaks int
	// SizeWhenDetected is the median number of nodes that a detected outbreak has
	// infected by then, or NaN.
	SizeWhenDetected float64
}

// halves splits the outbreaks that leave their seeds and infect a candidate into
// those on which sentinels are chosen and those on which they are scored.
func (o *Outcome) halves(candidates []int32) (choose, score []outbreak) {
	candidate := make([]bool, len(o.Probability))
	for _, node := range candidates {
		candidate[node] = true
	}
	for i, run := range o.outbreaks {
		switch {
		case len(run.nodes) <= max(1, len(o.model.seeds)):
		case !slices.ContainsFunc(run.nodes, func(node int32) bool { return candidate[node] }):
		case i%2 == 0:
			choose = append(choose, run)
		default:
			score = append(score, run)
		}
	}
	return choose, score
}

// Sentinels chooses up to k of the candidates, one after the other, each time the
// one that detects most of the outbreaks that are still undetected. That comes within
// 1 − 1/e of the best set: J. Leskovec and others, "Cost-effective outbreak detection
// in networks". Ties go to the one that detects them when they are smaller. It stops
// when no candidate detects another outbreak.
//
// They are chosen on every second run and scored on the others. Only outbreaks that
// leave their seeds and infect a candidate count.
func (o *Outcome) Sentinels(k int, candidates []int32) Detection {
	undetected, _ := o.halves(candidates)
	// For each node: the outbreaks that it detects, and the infections that come after.
	detected, spared := make([]int, len(o.Probability)), make([]int, len(o.Probability))
	count := func(run outbreak, sign int) {
		for position, node := range run.nodes {
			detected[node] += sign
			spared[node] += sign * (len(run.nodes) - position)
		}
	}
	for _, run := range undetected {
		count(run, 1)
	}
	var chosen []int32
	for len(chosen) < k && len(candidates) > 0 {
		best := slices.MaxFunc(candidates, func(a, b int32) int {
			return slices.Compare([]int{detected[a], spared[a]}, []int{detected[b], spared[b]})
		})
		if detected[best] == 0 {
			break
		}
		chosen = append(chosen, best)
		undetected = slices.DeleteFunc(undetected, func(run outbreak) bool {
			found := slices.Contains(run.nodes, best)
			if found {
				count(run, -1)
			}
			return found
		})
	}
	return o.Score(chosen, candidates)
}

// Score scores any sentinels on the runs on which [Outcome.Sentinels] scores its own.
func (o *Outcome) Score(sentinels, candidates []int32) Detection {
	_, runs := o.halves(candidates)
	d := Detection{Nodes: sentinels, Share: make([]float64, len(sentinels)), Outbreaks: len(runs)}
	rank := slices.Repeat([]int{len(sentinels)}, len(o.Probability))
	for k, node := range slices.Backward(sentinels) {
		rank[node] = k
	}
	firstFound := make([]int, len(sentinels)+1)
	var sizes []float64
	for _, run := range runs {
		least := len(sentinels)
		for position, node := range run.nodes {
			if least == len(sentinels) && rank[node] < least {
				sizes = append(sizes, float64(position+1))
			}
			least = min(least, rank[node])
		}
		firstFound[least]++
	}
	found := 0
	for k := range d.Share {
		found += firstFound[k]
		d.Share[k] = float64(found) / float64(len(runs))
	}
	if d.SizeWhenDetected = math.NaN(); len(sizes) > 0 {
		d.SizeWhenDetected = bandOf(sizes).Median
	}
	return d
}
