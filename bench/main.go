// Command bench runs tnkit and its Python peers in turn on the same inputs,
// checks that their answers agree, and prints time, peak memory and ratio.
// "make bench" installs the peers and runs it from the repository's root.
//
// Each file adds its rows to [rows]. A row's peer is a function in peers/;
// peers/run.py says what it must look like. A second table, of [growths], says
// how the time of the command grows with its input.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A row is one piece of work, done by both sides.
type row struct {
	name   string  // a short name, by which rows are sorted and chosen
	work   string  // what is done, for the table
	peer   string  // who else does it, for the table
	target float64 // how many times faster tnkit should be

	// input writes the files that both sides read. It may be nil.
	input func(dir string) error
	ours  side
	// python names the peer as "module.function". A peer in Go is theirs instead.
	python string
	theirs side

	// elsewhere says that other processes do the work, whose memory is not measured.
	elsewhere bool

	// tolerance bounds the difference between the answers, as a share of the
	// largest value of the same name. Answers that are random need agree instead.
	tolerance float64
	agree     func(ours, theirs answer) error
}

// A side does what is not to be timed, and returns the work to time.
type side func(dir string) (work func() (answer, error), err error)

var rows []row

func main() {
	only := flag.String("run", "", "run only the rows whose name matches this `pattern`")
	python := flag.String("python", ".tools/python/bin/python", "the `interpreter` that has the peers")
	step := flag.String("step", "", "do one step of one row in this process (for the benchmark's own use)")
	flag.Parse()
	slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.name, b.name) })

	chosen, err := regexp.Compile(*only)
	if *step != "" {
		err = doStep(*step, flag.Arg(0), flag.Arg(1))
	} else if err == nil {
		err = errors.Join(compareAll(chosen, *python), growAll(chosen))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func compareAll(chosen *regexp.Regexp, python string) error {
	compared := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !chosen.MatchString(r.name) })
	if len(compared) == 0 {
		return nil
	}
	// These can tie OpenBLAS to a slower kernel than the processor's best.
	if err := errors.Join(os.Unsetenv("OPENBLAS_CORETYPE"), os.Unsetenv("OPENBLAS_L2_SIZE")); err != nil {
		return err
	}
	if err := describeMachine(python); err != nil {
		return err
	}
	fmt.Println("| Work | Peer | Peer's time | tnkit's time | Ratio | Target | Peer's memory | tnkit's memory |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|")
	var failures []error
	for _, r := range compared {
		ours, theirs, err := r.compare(python)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
			continue
		}
		fmt.Println(r.line(ours, theirs))
	}
	return errors.Join(failures...)
}

func (r row) line(ours, theirs measurement) string {
	ratio, verdict := theirs.Seconds/ours.Seconds, ""
	if ratio < r.target {
		verdict = " (missed)"
	}
	memory := theirs.memory() + " | " + ours.memory()
	if r.elsewhere {
		memory = "– | –"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %.1f× | %g×%s | %s |",
		r.work, r.peer, theirs.time(), ours.time(), ratio, r.target, verdict, memory)
}
