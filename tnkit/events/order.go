package events

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/buckets"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

const (
	// fewRows is the number up to which package slices sorts by insertion, which nothing beats.
	fewRows = 12
	// rowsPerJob makes a job of the sort far longer than the start of a goroutine.
	rowsPerJob = 1 << 14
	// mostBucketBits keeps the places that a distribution writes to in the processor's cache.
	mostBucketBits = 12
)

// order returns the numbers of the rows in the order of a [Log].
func (r *Rows) order() []int32 {
	order := make([]int32, len(r.Start))
	for i := range order {
		order[i] = int32(i)
	}
	if !slices.IsSortedFunc(order, r.compare) { // a window of a log is in order already
		r.sort(order)
	}
	return order
}

// sort is a bucket sort. It divides the range of the first column in which the rows
// differ into equal parts, and sorts the rows of each part in the same way.
func (r *Rows) sort(order []int32) {
	var ends []int32
	if len(order) > fewRows {
		if ends = distribute(order, r.Start); ends == nil {
			if ends = distribute(order, r.From); ends == nil {
				ends = distribute(order, r.To)
			}
		}
	}
	if ends == nil {
		slices.SortFunc(order, r.compare)
		return
	}
	parts := len(ends) - 1
	parallel.Runs(parts, 1+parts*rowsPerJob/len(order), func(first, last int) {
		for k := first; k < last; k++ {
			if ends[k+1]-ends[k] > 1 {
				r.sort(order[ends[k]:ends[k+1]])
			}
		}
	})
}

// distribute groups rows by equal parts of the range of their values, and returns the
// bounds of the groups. It returns nil if all have the same value.
func distribute[T Time | int32](order []int32, column []T) (ends []int32) {
	least, most := column[order[0]], column[order[0]]
	for _, i := range order {
		least, most = min(least, column[i]), max(most, column[i])
	}
	if least == most {
		return nil
	}
	shift := max(0, bits.Len64(uint64(most-least))-min(bits.Len(uint(len(order))), mostBucketBits))
	part := func(value T) int32 { return int32(uint64(value-least) >> shift) }
	groups := buckets.New(int(part(most))+1, len(order), func(k int) int32 { return part(column[order[k]]) })
	for at, k := range groups.Items {
		groups.Items[at] = order[k]
	}
	copy(order, groups.Items)
	return groups.Start
}

func (r *Rows) compare(i, j int32) int {
	switch {
	case r.Start[i] != r.Start[j]:
		return cmp.Compare(r.Start[i], r.Start[j])
	case r.From[i] != r.From[j]:
		return cmp.Compare(r.From[i], r.From[j])
	}
	a, b := r.at(int(i)), r.at(int(j))
	return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.End, b.End), cmp.Compare(a.Weight, b.Weight))
}

// gather returns the entries of a column in the given order, or nil for a nil column.
func gather[T any](column []T, order []int32) []T {
	if column == nil {
		return nil
	}
	gathered := make([]T, len(order))
	parallel.Runs(len(order), rowsPerJob, func(first, last int) {
		for k := first; k < last; k++ {
			gathered[k] = column[order[k]]
		}
	})
	return gathered
}
