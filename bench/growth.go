package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
)

// A growth is a command that is timed on an input, and on ten times as much.
type growth struct {
	name    string // by which it is chosen, as a [row] is
	work    string // for the table
	command string // without the file and its daily bins
	small   int    // the size of the smaller input
	input   func(r *rand.Rand, size int, link linker)
}

// A linker writes one row of an input.
type linker func(day, from, to, weight int)

var growths = []growth{
	{
		"growth-hub", "`hybrid`, a hub joined to every node of a chain, 10,000 and 100,000 nodes",
		"hybrid", 10_000, hubAndChain,
	},
	{"growth-chain", "`hybrid`, a two-way chain with random weights, the same sizes", "hybrid", 10_000, twoWayChain},
	{"growth-grid", "`hybrid`, a square grid of one-way links, the same sizes", "hybrid", 10_000, oneWayGrid},
	{
		"growth-pod", "`pod`, 5,000 and 50,000 snapshots of 20 random links among 5,000 nodes",
		"pod", 5_000, sparseSnapshots,
	},
	{
		"growth-gof",
		"`gof --model degree`, 19 replicates, 10,000 and 100,000 random shipments among 2,000 holdings in 100 days",
		"gof --model degree --replicates 19", 10_000, randomShipments,
	},
}

func hubAndChain(_ *rand.Rand, nodes int, link linker) {
	for i := 1; i < nodes; i++ {
		link(0, 0, i, 1)
		if i > 1 {
			link(0, i-1, i, 1)
		}
	}
}

func twoWayChain(r *rand.Rand, nodes int, link linker) {
	for i := 1; i < nodes; i++ {
		link(0, i-1, i, 1+r.IntN(100))
		link(0, i, i-1, 1+r.IntN(100))
	}
}

func oneWayGrid(_ *rand.Rand, nodes int, link linker) {
	side := int(math.Sqrt(float64(nodes)))
	for i := range side * side {
		if i%side > 0 {
			link(0, i-1, i, 1)
		}
		if i >= side {
			link(0, i-side, i, 1)
		}
	}
}

func sparseSnapshots(r *rand.Rand, snapshots int, link linker) {
	const links, nodes = 20, 5_000
	for i := range links * snapshots {
		link(i/links, r.IntN(nodes), r.IntN(nodes), 1)
	}
}

func randomShipments(r *rand.Rand, shipments int, link linker) {
	const holdings, days = 2_000, 100
	for i := range shipments {
		link(i*days/shipments, r.IntN(holdings), r.IntN(holdings), 1+r.IntN(100))
	}
}

// growAll prints the table of the chosen growths.
func growAll(chosen *regexp.Regexp) (err error) {
	timed := slices.DeleteFunc(slices.Clone(growths), func(g growth) bool { return !chosen.MatchString(g.name) })
	if len(timed) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp("", "tnkit-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := buildCommand(dir); err != nil {
		return err
	}
	fmt.Println("\n| Command and input | Small | Large | Ratio |")
	fmt.Println("|---|--:|--:|--:|")
	for _, g := range timed {
		small, smallErr := g.seconds(dir, g.small)
		large, largeErr := g.seconds(dir, 10*g.small)
		if err := errors.Join(smallErr, largeErr); err != nil {
			return fmt.Errorf("%s: %w", g.name, err)
		}
		fmt.Printf("| %s | %.2g s | %.2g s | %.0f× |\n", g.work, small, large, large/small)
	}
	return nil
}

// seconds returns the least processor time, of user and system, in a few runs on an input of that size.
func (g growth) seconds(dir string, size int) (float64, error) {
	const runs, file, daySeconds = 5, "links.csv", 24 * 3600
	err := atomicfile.Write(filepath.Join(dir, file), func(w io.Writer) error {
		text := []byte("time,source,target,weight\n")
		g.input(rng.New(1, 0), size, func(day, from, to, weight int) {
			text = fmt.Appendf(text, "%d,%d,%d,%d\n", day*daySeconds, from, to, weight)
		})
		_, err := w.Write(text)
		return err
	})
	if err != nil {
		return 0, err
	}
	least := math.Inf(1)
	for range runs {
		cmd, err := coldCommand(dir, append(strings.Fields(g.command), file, "--bin", "1d")...)
		if err != nil {
			return 0, err
		}
		if err := cmd.Run(); err != nil {
			return 0, err
		}
		least = min(least, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	}
	return least, nil
}
