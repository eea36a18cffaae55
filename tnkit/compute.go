package tnkit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/temporal"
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
		err = fmt.Errorf("%s %w", title, errInterrupted)
	}
	return result, err
}

var errInterrupted = errors.New("was interrupted")

var errNoNetwork = errors.New("the network is nil; did the call that made it return an error?")

// networkOf returns the source's network, or nil if the source is nil.
func networkOf(source Source) *temporal.Network { return temporal.NetworkOf(source) }

// analyse is [compute] for a method that takes a network and options. The result
// inherits the doubts about the network's load.
func analyse[O, R any](
	title string, method func(context.Context, *temporal.Network, O) (*R, error), source Source, opts O,
) (*R, error) {
	net := networkOf(source)
	if net == nil {
		return nil, errNoNetwork
	}
	result, err := compute(title, func(ctx context.Context) (*R, error) { return method(ctx, net, opts) })
	if holder, ok := any(result).(doubt.Holder); ok && err == nil {
		doubt.Inherit(holder, net.Provenance().Cautions)
	}
	return result, err
}
