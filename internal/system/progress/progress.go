// Package progress lets a computation say how far it is without knowing who
// listens.
package progress

import (
	"context"
	"sync/atomic"
)

type key struct{}

// Meter holds the state of the stage that is running. It is safe for
// concurrent use.
type Meter struct{ done, total atomic.Int64 }

// Fraction returns the finished share of the current stage, from 0 to 1.
func (m *Meter) Fraction() float64 {
	return min(1, float64(m.done.Load())/float64(max(1, m.total.Load())))
}

// Add records n more finished units.
func (m *Meter) Add(n int) { m.done.Add(int64(n)) }

// Watch returns a context whose computations report to the returned meter.
func Watch(ctx context.Context) (context.Context, *Meter) {
	m := new(Meter)
	return context.WithValue(ctx, key{}, m), m
}

// Start begins a stage of total units and returns its meter. Work done under
// the returned context is part of those units and reports nothing itself.
func Start(ctx context.Context, total int) (context.Context, *Meter) {
	m, _ := ctx.Value(key{}).(*Meter)
	if m == nil {
		return ctx, new(Meter)
	}
	m.done.Store(0)
	m.total.Store(int64(total))
	return context.WithValue(ctx, key{}, (*Meter)(nil)), m
}
