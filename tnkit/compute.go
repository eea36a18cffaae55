package tnkit

import (
	"context"
	"errors"
	"os"
	"os/signal"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/progress"
)

// compute runs work until it ends or the user interrupts the cell or command.
// After a second it shows a progress bar.
func compute[T any](title string, work func(context.Context) (T, error)) (T, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, meter := progress.Watch(ctx)
	defer display.Progress(title, meter.Fraction)()
	result, err := work(ctx)
	if errors.Is(err, context.Canceled) {
		err = errors.New(title + " was interrupted")
	}
	return result, err
}
