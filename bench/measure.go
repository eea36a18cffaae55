package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// The sides take turns, so that a slow spell of the machine does not fall on one
// alone. In each turn a side repeats its work at least minRuns times and for at least minTime.
const (
	turns   = 3
	minRuns = 2
	minTime = 1500 * time.Millisecond
)

// A measurement is what a side's process prints, as JSON.
type measurement struct {
	Seconds float64 // the fastest run
	Bytes   int64   // peak memory of the input and one run, above that of start-up and imports
	Answer  answer
}

func (m measurement) time() string {
	if m.Seconds < 1 {
		return fmt.Sprintf("%.3g ms", 1000*m.Seconds)
	}
	return fmt.Sprintf("%.2f s", m.Seconds)
}

func (m measurement) memory() string { return fmt.Sprintf("%.0f MB", float64(m.Bytes)/1e6) }

// compare measures both sides. Every step has a process of its own.
func (r row) compare(python string) (ours, theirs measurement, err error) {
	dir, err := os.MkdirTemp("", "tnkit-bench-")
	if err != nil {
		return ours, theirs, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	self, err := os.Executable()
	if err != nil {
		return ours, theirs, err
	}
	step := func(name string) []string { return []string{self, "-python", python, "-step", name, r.name, dir} }
	peer := step("theirs")
	if r.python != "" {
		peer = []string{python, peerDriver, r.python, dir, strconv.Itoa(minRuns), fmt.Sprint(minTime.Seconds())}
	}
	if _, err := output(step("input")); err != nil {
		return ours, theirs, err
	}
	if _, err := output([]string{"sync"}); err != nil { // or the input goes to disk during the first turn
		return ours, theirs, err
	}
	for range turns {
		if err := errors.Join(ours.improve(step("ours")), theirs.improve(peer)); err != nil {
			return ours, theirs, err
		}
	}
	if r.agree != nil {
		return ours, theirs, r.agree(ours.Answer, theirs.Answer)
	}
	return ours, theirs, ours.Answer.within(r.tolerance, theirs.Answer)
}

const peerDriver = "bench/peers/run.py"

func output(command []string) ([]byte, error) {
	// A child's peak memory starts at its parent's, so a small shell stands between.
	cmd := exec.Command("sh", append([]string{"-c", `"$@"; exit $?`, "sh"}, command...)...)
	cmd.Stderr = os.Stderr
	return cmd.Output()
}

// improve runs a side's process, and keeps its measurement if it is the fastest so far.
func (m *measurement) improve(command []string) error {
	var next measurement
	printed, err := output(command)
	if err == nil {
		err = json.Unmarshal(printed, &next)
	}
	if err == nil && (m.Answer == nil || next.Seconds < m.Seconds) {
		*m = next
	}
	return err
}

func describeMachine(python string) error {
	peers, err := output([]string{python, peerDriver})
	if err != nil {
		return fmt.Errorf("the peers are not installed; use \"make bench\": %w", err)
	}
	fmt.Printf("%s on %s/%s, %d cores. %s\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), peers)
	return nil
}

// doStep is the body of a step's process.
func doStep(step, name, dir string) error {
	i := slices.IndexFunc(rows, func(r row) bool { return r.name == name })
	if i < 0 {
		return fmt.Errorf("no row is named %q", name)
	}
	s := rows[i].ours
	switch step {
	case "input":
		if rows[i].input == nil {
			return nil
		}
		return rows[i].input(dir)
	case "theirs":
		s = rows[i].theirs
	}
	m, err := s.measure(dir)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(m)
}

func (s side) measure(dir string) (measurement, error) {
	m, before := measurement{Seconds: math.Inf(1)}, peakMemory()
	work, err := s(dir)
	for run, began := 0, time.Now(); err == nil && (run < minRuns || time.Since(began) < minTime); run++ {
		m.Answer = nil
		runtime.GC()
		start := time.Now()
		m.Answer, err = work()
		m.Seconds = min(m.Seconds, time.Since(start).Seconds())
		if run == 0 {
			m.Bytes = peakMemory() - before
		}
	}
	return m, err
}

func peakMemory() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail for the process itself
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return usage.Maxrss * 1024
}
