package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"
)

func TestEachRunsEveryJobOnce(t *testing.T) {
	for _, n := range []int{0, 1, 7, 1000} {
		runs := make([]int, n)
		Each(n, func(worker, i int) {
			if worker < Workers(n) {
				runs[i]++
			}
		})
		for i, count := range runs {
			if count != 1 {
				t.Fatalf("job %d of %d ran %d times", i, n, count)
			}
		}
	}
}

func TestJobsWithinManyJobsStartNoWorkers(t *testing.T) {
	err := For(Within(t.Context(), 1<<20), 1000, func(worker, _ int) error {
		if runtime.Gosched(); worker != 0 {
			return fmt.Errorf("worker %d ran a job", worker)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestForReturnsTheLowestFailure(t *testing.T) {
	for range 100 {
		err := For(t.Context(), 100, func(_, i int) error {
			if i >= 40 {
				return fmt.Errorf("job %d", i)
			}
			return nil
		})
		if err == nil || err.Error() != "job 40" {
			t.Fatalf("got %v, want job 40", err)
		}
	}
}

func TestForStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := For(ctx, 10, func(_, _ int) error { return errors.New("a job ran") })
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want cancellation", err)
	}
}

func TestRunsCoverEveryStepOnce(t *testing.T) {
	for _, n := range []int{0, 1, 6, 7, 8, 100} {
		visits := make([]int, n)
		Runs(n, 7, func(start, end int) {
			for i := start; i < end; i++ {
				visits[i]++
			}
		})
		for i, count := range visits {
			if count != 1 {
				t.Fatalf("step %d of %d ran %d times", i, n, count)
			}
		}
	}
}
