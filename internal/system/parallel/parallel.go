// Package parallel spreads independent jobs over the available cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns how many goroutines [For] uses for n jobs.
func Workers(n int) int { return max(1, min(n, runtime.GOMAXPROCS(0))) }

// For calls job for every i in [0, n) and waits. The worker number is below
// Workers(n) and lets jobs reuse scratch space; results must not depend on it.
//
// No job starts after one has failed or ctx has ended. The error returned is
// that of the lowest failing i, whatever the number of workers.
func For(ctx context.Context, n int, job func(worker, i int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		firstErr error
		firstAt  = n
	)
	work := func(worker int) {
		for {
			i := int(next.Add(1) - 1)
			if i >= n {
				return
			}
			err := ctx.Err()
			if err == nil {
				err = job(worker, i)
			}
			if err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < firstAt {
					firstErr, firstAt = err, i
				}
				mu.Unlock()
			}
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < Workers(n) && ctx.Value(busy{}) == nil; worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	return firstErr
}

type busy struct{}

// Within returns the context for n jobs that call [For] themselves. If they are
// enough to keep every core busy, those inner calls start no workers, whose
// number and scratch space would grow with the square of the cores.
func Within(ctx context.Context, n int) context.Context {
	if n < 8*runtime.GOMAXPROCS(0) {
		return ctx
	}
	return Alone(ctx)
}

// Alone returns a context in which [For] starts no workers.
func Alone(ctx context.Context) context.Context { return context.WithValue(ctx, busy{}, true) }

// Each is [For] for short jobs that can neither fail nor be interrupted.
func Each(n int, job func(worker, i int)) {
	_ = For(context.Background(), n, func(worker, i int) error { // the error is always nil
		job(worker, i)
		return nil
	})
}

// Runs is [Each] for a loop over [0, n) whose steps are too short to be jobs. A job is a
// run of the given length, or what is left at the end.
func Runs(n, length int, job func(start, end int)) {
	Each((n+length-1)/length, func(_, i int) { job(i*length, min((i+1)*length, n)) })
}
