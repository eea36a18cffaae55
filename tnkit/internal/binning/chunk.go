package binning

import (
	"fmt"
	"sync/atomic"

	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Times is a column of instants. Nanos is nil when all are 0.
type Times struct {
	Seconds []int64
	Nanos   []int32
}

// The start and the end of a lasting row that is open on that side.
var (
	Always  = Instant{Seconds: -MaxSeconds}
	Forever = Instant{Seconds: MaxSeconds}
)

// Open reports whether a is [Always] or [Forever].
func (a Instant) Open() bool { return a.Seconds == MaxSeconds || a.Seconds == -MaxSeconds }

// At returns time i.
func (t Times) At(i int) Instant {
	if t.Nanos == nil {
		return Instant{Seconds: t.Seconds[i]}
	}
	return Instant{t.Seconds[i], t.Nanos[i]}
}

// Set changes time i.
func (t *Times) Set(i int, at Instant) {
	t.Seconds[i] = at.Seconds
	if t.Nanos == nil && at.Nanos != 0 {
		t.Nanos = make([]int32, len(t.Seconds))
	}
	if t.Nanos != nil {
		t.Nanos[i] = at.Nanos
	}
}

// Chunk holds some rows of a log, in any order.
type Chunk struct {
	From, To []int32
	// End is empty if all rows are instants. A row is one too if it ends as it starts.
	Start, End Times
	// Weight is nil if all weights are 1.
	Weight []float64
}

// Keep removes the rows whose mark is negative, and returns the other marks.
func (c *Chunk) Keep(marks []int32) []int32 {
	c.From, c.To, c.Weight = kept(c.From, marks), kept(c.To, marks), kept(c.Weight, marks)
	c.Start = Times{kept(c.Start.Seconds, marks), kept(c.Start.Nanos, marks)}
	c.End = Times{kept(c.End.Seconds, marks), kept(c.End.Nanos, marks)}
	return kept(marks, marks)
}

func kept[T any](values []T, marks []int32) []T {
	out := values[:0]
	for i, value := range values {
		if marks[i] >= 0 {
			out = append(out, value)
		}
	}
	return out
}

// Counts says what became of the rows.
type Counts struct {
	// Outside rows lie in no bin. SelfLoops counts those of the others.
	Outside, SelfLoops int
	// Placed counts each other row once for every bin that it lies in.
	Placed int
}

// The memory that a network takes while it is built from rows: for each row in each
// of its bins, and for each snapshot in each array that counts links. There is one
// such array for each core, beside the network's own and two for its readers.
const (
	bytesPerPlacement = 48
	bytesPerSnapshot  = 8
	otherArrays       = 3
)

// Fill builds the network of the chunks' rows, with the given nodes and direction.
// It removes the rows outside the bins from the chunks, and cuts lasting rows to
// the bins. A lasting row counts in every bin that it overlaps, its end excluded.
func (b *Bins) Fill(chunks []Chunk, labels []string, undirected bool) (*temporal.Network, Counts, error) {
	first := make([][]int32, len(chunks))
	var outside, loops, placed, lasting atomic.Int64
	slabs := make([]huge.Slab[int32], parallel.Workers(len(chunks)))
	parallel.Each(len(chunks), func(worker, k int) {
		c := &chunks[k]
		bins := slabs[worker].Take(len(c.From))
		b.cut(c)
		if !b.indexAll(c.Start, bins) {
			rows := len(bins)
			bins = c.Keep(bins)
			outside.Add(int64(rows - len(bins)))
		}
		first[k] = bins
		loops.Add(int64(c.selfLoops()))
		count := int64(b.placements(c, bins))
		if placed.Add(count); c.End.Seconds != nil {
			lasting.Add(count)
		}
	})
	counts := Counts{int(outside.Load()), int(loops.Load()), int(placed.Load())}
	bytes := bytesPerPlacement*float64(lasting.Load()) + bytesPerSnapshot*float64(b.Count*(otherArrays+len(slabs)))
	what := fmt.Sprintf("%d links in %d snapshots", counts.Placed, b.Count)
	if err := limit.Memory(bytes, what, "use wider bins"); err != nil {
		return nil, counts, err
	}
	var builder temporal.Builder
	for k := range chunks {
		b.add(&builder, &chunks[k], first[k])
	}
	net, err := builder.Build(temporal.Spec{Labels: labels, Snapshots: b.Count, Undirected: undirected, Axis: b.Axis})
	return net, counts, err
}

func (c *Chunk) selfLoops() (count int) {
	to := c.To[:len(c.From)]
	for i, from := range c.From {
		if from == to[i] {
			count++
		}
	}
	return count
}

// cut shortens the lasting rows that overlap the bins to them.
func (b *Bins) cut(c *Chunk) {
	for i := range c.End.Seconds {
		start, end := c.Start.At(i), c.End.At(i)
		if start.Before(b.Origin) && b.Origin.Before(end) {
			c.Start.Set(i, b.Origin)
		}
		if b.End.Before(end) {
			c.End.Set(i, b.End)
		}
	}
}

// lastBin returns the last bin of row i, given its first.
func (b *Bins) lastBin(c *Chunk, i int, first int32) int32 {
	return max(first, b.index(c.End.At(i).Previous()))
}

func (b *Bins) placements(c *Chunk, first []int32) int {
	count := len(first)
	for i := range c.End.Seconds {
		count += int(b.lastBin(c, i, first[i]) - first[i])
	}
	return count
}

func (b *Bins) add(builder *temporal.Builder, c *Chunk, first []int32) {
	if c.End.Seconds == nil {
		builder.AddAll(first, c.From, c.To, c.Weight)
		return
	}
	for i, bin := range first {
		weight := 1.0
		if c.Weight != nil {
			weight = c.Weight[i]
		}
		for last := b.lastBin(c, i, bin); bin <= last; bin++ {
			builder.Add(int(bin), int(c.From[i]), int(c.To[i]), weight)
		}
	}
}
