package tnkit

import (
	"context"
	"errors"
	"os"
	"os/signal"
)

// compute runs work until it ends or the user interrupts the cell or command.
func compute[T any](title string, work func(context.Context) (T, error)) (T, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	result, err := work(ctx)
	if errors.Is(err, context.Canceled) {
		err = errors.New(title + " was interrupted")
	}
	return result, err
}
