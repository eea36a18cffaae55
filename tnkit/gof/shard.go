package gof

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Shard holds the curves of the observation and of some of a test's replicates.
// It holds no links and no list of nodes, but a doubt about the load may quote one.
type Shard struct {
	header
	version int         // of the format that it was read from
	rows    [][]float64 // the observation's first
	path    string      // where it was read from
}

type header struct {
	Shard  int `json:"shard"`
	Shards int `json:"shards"`
	// Observation and Probe are digests of the observed network and of the first
	// replicate, which every shard draws in order to tell models apart.
	Observation string `json:"observation"`
	Probe       string `json:"probe"`
	design
}

// span returns the replicates of the shard, as [first, end).
func (h *header) span() (first, end int) {
	return (h.Shard - 1) * h.Replicates / h.Shards, h.Shard * h.Replicates / h.Shards
}

func (h *header) checkShard() error {
	switch {
	case h.Shards < 1 || h.Shards > h.Replicates:
		return fmt.Errorf("%d replicates make 1 to %[1]d shards, not %d", h.Replicates, h.Shards)
	case h.Shard < 1 || h.Shard > h.Shards:
		return fmt.Errorf("the shards are numbered from 1 to %d, so there is no shard %d", h.Shards, h.Shard)
	}
	return nil
}

// String names the shard, and its file if it was read from one.
func (s *Shard) String() string {
	name := fmt.Sprintf("shard %d of %d", s.Shard, s.Shards)
	if s.path != "" {
		name += " (" + s.path + ")"
	}
	return name
}

// Simulate computes part number shard, counted from 1, of a test whose
// opts.Replicates are divided into so many shards.
func Simulate(
	ctx context.Context, observed *temporal.Network, model Model, opts Options, shard, shards int,
) (*Shard, error) {
	e, err := prepare(ctx, observed, model, opts)
	if err != nil {
		return nil, err
	}
	s := &Shard{version: formatVersion, header: header{Shard: shard, Shards: shards, design: e.design}}
	if err := s.checkShard(); err != nil {
		return nil, err
	}
	probe, err := e.draw(ctx, 0)
	if err != nil {
		return nil, err
	}
	s.Observation, s.Probe = digest(observed), digest(probe)
	first, end := s.span()
	if s.rows, err = e.replicate(ctx, first, end); err != nil {
		return nil, err
	}
	s.rows = slices.Insert(s.rows, 0, e.observed)
	return s, nil
}

func digest(net *temporal.Network) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %t %v", net.Labels(), net.Directed(), hybrid.Farms(net))
	var (
		buf   snap.Buffer
		bytes []byte
	)
	for t := range net.Len() {
		index, weight := snap.Of(net).Row(t, &buf)
		bytes = binary.LittleEndian.AppendUint64(bytes[:0], uint64(len(index)))
		for k, j := range index {
			link := net.Links()[j]
			bytes = binary.LittleEndian.AppendUint64(bytes, uint64(link.From)<<32|uint64(link.To))
			bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(weight[k]))
		}
		h.Write(bytes)
	}
	return hex.EncodeToString(h.Sum(nil))
}

// Merge returns the result of the test whose shards are given, in any order. It
// is exactly that of [Fit] with the same program on the same kind of processor.
// A shard that is missing, repeated or from another test is an error that names it.
func Merge(ctx context.Context, shards ...*Shard) (*Result, error) {
	if len(shards) == 0 || slices.ContainsFunc(shards, func(s *Shard) bool { return s == nil || s.rows == nil }) {
		return nil, errors.New("merging needs shards that were simulated or read")
	}
	shards = slices.Clone(shards)
	slices.SortStableFunc(shards, func(a, b *Shard) int { return cmp.Compare(a.Shard, b.Shard) })
	usual := majority(shards)
	for _, s := range shards {
		if difference := s.differs(usual); difference != "" {
			return nil, fmt.Errorf("%v does not belong with %v: %s", s, usual, difference)
		}
	}
	rows, next := [][]float64{shards[0].rows[0]}, 1
	var missing []string
	skipTo := func(shard int) {
		if shard == next+1 {
			missing = append(missing, fmt.Sprint(next))
		} else if shard > next {
			missing = append(missing, fmt.Sprintf("%d-%d", next, shard-1))
		}
		next = shard + 1
	}
	for i, s := range shards {
		if s.Shard < next {
			return nil, fmt.Errorf("%v repeats %v", s, shards[i-1])
		}
		skipTo(s.Shard)
		rows = append(rows, s.rows[1:]...)
	}
	skipTo(usual.Shards + 1)
	switch list := strings.Join(missing, ","); usual.Shards - len(shards) {
	case 0:
		return shards[0].summarise(ctx, rows)
	case 1:
		return nil, fmt.Errorf("shard %s of %d is missing", list, usual.Shards)
	default:
		return nil, fmt.Errorf("shards %s of %d are missing", list, usual.Shards)
	}
}

// majority returns a shard of the test that most shards belong to, if there is
// such a test, so that it is the stray shard that gets blamed. It is the majority
// vote of Boyer and Moore.
func majority(shards []*Shard) (candidate *Shard) {
	lead := 0
	for _, s := range shards {
		switch {
		case lead == 0:
			candidate, lead = s, 1
		case s.differs(candidate) == "":
			lead++
		default:
			lead--
		}
	}
	return candidate
}

// differs says how the tests of two shards differ, or returns the empty text.
func (s *Shard) differs(other *Shard) string {
	if s.version != other.version {
		return fmt.Sprintf("another release made it: its format has version %d, not %d", s.version, other.version)
	}
	if s.Observation != other.Observation {
		return "it tests another observed network; the data or the options for reading it differ"
	}
	for i := range min(len(s.Statistics), len(other.Statistics)) {
		if s.Statistics[i] != other.Statistics[i] {
			return fmt.Sprintf("its list of statistics has %s, not %s", s.Statistics[i], other.Statistics[i])
		}
	}
	for _, f := range []struct {
		what        string
		mine, other any
	}{
		{"number of shards", s.Shards, other.Shards},
		{"number of replicates", s.Replicates, other.Replicates},
		{"seed", s.Seed, other.Seed},
		{"level", s.Level, other.Level},
		{"model", fmt.Sprintf("%q", s.Model), fmt.Sprintf("%q", other.Model)},
		{"list of statistics", s.Statistics, other.Statistics},
		{"list of curves", s.Curves, other.Curves},
		{"time axis", s.Axis, other.Axis},
	} {
		if fmt.Sprint(f.mine) != fmt.Sprint(f.other) {
			return fmt.Sprintf("its %s is %v, not %v", f.what, f.mine, f.other)
		}
	}
	if s.Probe != other.Probe {
		return "its model draws other networks from the same seed"
	}
	const tolerance = 1e-7 // processors round differently
	if !slices.EqualFunc(s.rows[0], other.rows[0], func(a, b float64) bool {
		return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= tolerance*max(1, math.Abs(a))
	}) {
		return "its statistics give other values on the same observed network"
	}
	return ""
}
