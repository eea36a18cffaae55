package tnkit

import (
	"cmp"
	"slices"
)

// leaders keeps the count items of the highest positive scores, without sorting all that
// it is offered. Of equal ones it prefers the earlier. The count must be positive.
type leaders[T any] struct {
	count int
	kept  []scored[T]
	least float64 // the score that a new item must exceed
}

type scored[T any] struct {
	item  T
	score float64
}

func (l *leaders[T]) offer(item T, score float64) {
	if score > l.least {
		if l.kept = append(l.kept, scored[T]{item, score}); len(l.kept)/2 > l.count {
			l.trim()
		}
	}
}

func (l *leaders[T]) trim() {
	slices.SortStableFunc(l.kept, func(a, b scored[T]) int { return cmp.Compare(b.score, a.score) })
	if len(l.kept) > l.count {
		l.kept, l.least = l.kept[:l.count], l.kept[l.count-1].score
	}
}

// items returns the leaders, the best first.
func (l *leaders[T]) items() []T {
	l.trim()
	return rowsOf(len(l.kept), func(k int) T { return l.kept[k].item })
}
