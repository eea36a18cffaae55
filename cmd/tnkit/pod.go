package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit"
)

func init() { commands = append(commands, podCommand) }

func podCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pod FILE",
		Short: "Find the patterns of links that carry most variation",
		Long: "Compute the proper orthogonal decomposition of a temporal network: its leading modes,\n" +
			"their shares of the energy, which of them stand out, and the coordinates of each snapshot.",
		Example: "  tnkit pod contacts.csv --bin 1h --undirected --sqrt --skip-empty --html pod.html\n" +
			"  tnkit pod contacts.csv --bin 1d --energy 0.9 --json",
	}
	var (
		opts  tnkit.PODOptions
		shape reshaping
		skip  []string
	)
	analysis(cmd, func(net *tnkit.Network) (result podSummary, err error) {
		if opts.Skip, err = snapshotNumbers(skip, net.Len()); err != nil {
			return result, err
		}
		if net, err = shape.apply(net); err != nil {
			return result, err
		}
		result.PODResult, err = tnkit.POD(net, opts)
		return result, err
	})
	flags := cmd.Flags()
	flags.IntVar(&opts.Rank, "rank", 0, "find `N` modes (default 10)")
	flags.Float64Var(&opts.Energy, "energy", 0,
		"find the fewest modes that hold this `SHARE` of the energy, such as 0.9")
	flags.BoolVar(&opts.FullSpectrum, "full", false, "find every mode")
	flags.BoolVar(&opts.SkipEmpty, "skip-empty", false, "leave out the snapshots that have no link")
	flags.StringSliceVar(&skip, "skip", nil, "leave out these `SNAPSHOTS`, counted from 0, such as 3,10-20")
	flags.BoolVar(&shape.sqrt, "sqrt", false, "take the square root of each weight in a bin")
	flags.BoolVar(&shape.log, "log", false, "take log(1 + w) of each weight w in a bin")
	flags.StringVar(&shape.group, "group", "", groupUsage)
	cmd.MarkFlagsMutuallyExclusive("sqrt", "log")
	return cmd
}

// podSummary prints the table of modes below the card.
type podSummary struct{ *tnkit.PODResult }

func (s podSummary) Card() display.Figure {
	body := s.PODResult.Card().Title("").Lead("")
	return display.Column(body, s.Table()).Title("Proper orthogonal decomposition").Lead(s.Finding())
}

const groupUsage = "analyse the network between the groups of the node attribute `NAME`"

// reshaping holds the flags that change a network after it is loaded.
type reshaping struct {
	group     string
	sqrt, log bool
}

func (r reshaping) apply(net *tnkit.Network) (_ *tnkit.Network, err error) {
	if r.group != "" {
		if net, err = net.Group(r.group); err != nil {
			return nil, err
		}
	}
	switch {
	case r.sqrt:
		return net.Sqrt(), nil
	case r.log:
		return net.Log(), nil
	}
	return net, nil
}

// snapshotNumbers reads numbers and ranges, such as "3" and "10-20", ends included.
func snapshotNumbers(items []string, snapshots int) (numbers []int, err error) {
	for _, item := range items {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(strings.TrimSpace(from))
		last, lastErr := strconv.Atoi(strings.TrimSpace(to))
		if firstErr != nil || lastErr != nil || first > last || last >= snapshots {
			return nil, fmt.Errorf("--skip takes snapshots from 0 to %d, or ranges of them such as 10-20, not %q",
				snapshots-1, item)
		}
		for t := first; t <= last; t++ {
			numbers = append(numbers, t)
		}
	}
	return numbers, nil
}
