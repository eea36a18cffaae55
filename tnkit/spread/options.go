package spread

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/tnkit/tnkit/tnkit/events"
)

// Options describes the outbreaks. Times are dates such as "2024-03-01" or, for
// rows without dates, numbers. Lengths of time are written as in "36h" or "7d".
type Options struct {
	// From names the nodes that are infected at the start: at Start if that is set,
	// and otherwise when the first of them first sends. Without any, each run begins
	// at a random sender, at the time of a random one of its rows.
	From []string
	// Transmission is the chance that a row from an infectious node infects.
	Transmission float64
	// ByWeight gives that chance to each unit of a row's weight, such as an animal.
	ByWeight bool
	// Recovery is the mean time for which a node is infectious. It is then immune.
	// By default nobody recovers.
	Recovery string
	// Latency is the mean time from infection until a node is infectious.
	Latency string
	// Start and End bound the window of time, End excluded.
	Start, End string
	// Strict lets a node infect others only later than it was infected.
	Strict bool
	// Runs is the number of outbreaks (1,000).
	Runs int
	// Seed selects the random numbers.
	Seed uint64

	// Close names nodes that neither send nor receive from CloseFrom on, or
	// throughout if that is empty.
	Close     []string
	CloseFrom string
	// Standstill is the time from which no row transmits.
	Standstill string
}

const (
	defaultRuns = 1000
	mostRuns    = 10_000_000
)

// model is [Options] in numbers. Its times are ticks after the origin.
type model struct {
	*network
	runs              int
	seed              uint64
	seeds             []int32
	seedTime          float64
	recovery, latency float64 // their means; 0 for none
	strict            bool
}

// control says which rows are stopped.
type control struct {
	closed                []bool // nil if no node is
	closeFrom, standstill float64
}

var noControl = control{standstill: math.Inf(1)}

func (o Options) controlled() bool { return len(o.Close) > 0 || o.Standstill != "" }

func newModel(log *events.Log, o Options) (*model, error) {
	switch {
	case !(o.Transmission >= 0 && o.Transmission <= 1):
		return nil, fmt.Errorf("the chance of transmission must be from 0 to 1, not %g", o.Transmission)
	case o.Runs < 0 || o.Runs > mostRuns:
		return nil, fmt.Errorf("the number of runs must be from 1 to %d, not %d", mostRuns, o.Runs)
	case o.CloseFrom != "" && len(o.Close) == 0:
		return nil, errors.New("a date is given from which nodes are closed, but no node to close")
	}
	log, err := log.Window(o.Start, o.End)
	if err != nil {
		return nil, err
	}
	m := &model{runs: cmp.Or(o.Runs, defaultRuns), seed: o.Seed, strict: o.Strict}
	if m.network, err = newNetwork(log, o); err != nil {
		return nil, err
	}
	if m.recovery, err = m.length("the time to recovery", o.Recovery); err != nil {
		return nil, err
	}
	if m.latency, err = m.length("the latency", o.Latency); err != nil {
		return nil, err
	}
	if m.seeds, err = log.Find(o.From...); err != nil {
		return nil, err
	}
	if len(m.seeds) == 0 && len(m.senders) == 0 {
		return nil, errors.New("no row leads from one node to another, so no outbreak can begin")
	}
	m.seedTime, err = m.time(o.Start, m.firstSending(m.seeds))
	return m, err
}

func (n *network) length(what, text string) (float64, error) {
	if text == "" {
		return 0, nil
	}
	ticks, err := n.log.Clock().Length(text)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", what, err)
	}
	if ticks == 0 {
		return 0, fmt.Errorf("%s, %s, is shorter than the rows' times can tell", what, text)
	}
	return float64(ticks), nil
}

func (n *network) time(text string, otherwise float64) (float64, error) {
	if text == "" {
		return otherwise, nil
	}
	at, err := n.log.Clock().Parse(text)
	return float64(at - n.origin), err
}

func (m *model) control(o Options) (c control, err error) {
	closed, err := m.log.Find(o.Close...)
	if err != nil {
		return c, err
	}
	c.closed = make([]bool, m.log.Nodes())
	for _, node := range closed {
		c.closed[node] = true
	}
	if c.closeFrom, err = m.time(o.CloseFrom, math.Inf(-1)); err != nil {
		return c, err
	}
	c.standstill, err = m.time(o.Standstill, math.Inf(1))
	return c, err
}
