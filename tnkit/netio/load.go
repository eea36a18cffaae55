package netio

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/npy"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Load reads the edge list in a file. A faulty row gives a [*RowError]. Time and
// memory are linear in the number of rows, at about 50 bytes a row.
func Load(ctx context.Context, path string, o Options) (net *temporal.Network, report *Report, err error) {
	err = withFile(path, func(file *os.File) error {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		if err := delimited.CheckSize(info.Size(), info.Size()); err != nil {
			return err
		}
		ctx, meter := progress.Start(ctx, int(info.Size()))
		net, report, err = Read(ctx, metered{file, meter}, o)
		return err
	})
	return net, report, err
}

type metered struct {
	r     io.Reader
	meter *progress.Meter
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	m.meter.Add(n)
	return n, err
}

// Read is [Load] for an edge list that is not in a file.
func Read(ctx context.Context, r io.Reader, o Options) (*temporal.Network, *Report, error) {
	content, err := delimited.Unpack(r)
	if err != nil {
		return nil, nil, err
	}
	buffered := bufio.NewReader(content)
	if magic, _ := buffered.Peek(len(npy.Magic)); string(magic) == npy.Magic { // an error comes again with the next read
		return readStack(buffered, o)
	}
	table, err := openTable(buffered, o.Separator, o.Encoding, 3)
	if err != nil {
		return nil, nil, err
	}
	saved, err := readPreamble(table, &o)
	if err != nil {
		return nil, nil, err
	}
	list := edgeList{options: o, saved: saved}
	if err := list.parse(ctx, table); err != nil {
		return nil, nil, err
	}
	return list.network()
}

// edgeList is a file whose rows have been read.
type edgeList struct {
	options Options
	saved   *preamble // nil unless Save wrote the file
	*format
	parsers []*parser
	seen    tally
	traits  timeTraits
}

// bytesPerRow is what a row takes on its way into a network.
const bytesPerRow = 50

func (e *edgeList) parse(ctx context.Context, table *delimited.Reader) (err error) {
	o := e.options
	e.format = &format{binary: o.Binary}
	if e.comments, err = choose("Comments", o.Comments, map[string]string{"": "", "skip": "skip", "none": "none"}, `"skip" or "none"`); err != nil {
		return err
	}
	if e.mark, err = decimalMark(table, o.Decimal); err != nil {
		return err
	}
	if e.times, err = newTimeFormat(o, e.mark); err != nil {
		return err
	}
	if _, err := parseWidth(o.Bin, 0); err != nil { // now, not after a long read
		return err
	}
	if e.saved != nil {
		e.columns = e.saved.columns
	} else if e.columns, err = findColumns(table, o); err != nil {
		return err
	}
	if err := e.learn(table); err != nil {
		return err
	}
	for range delimited.Workers() {
		e.parsers = append(e.parsers, &parser{format: e.format, timer: timeReader{timeFormat: e.times}})
	}
	var lines atomic.Int64
	err = table.Blocks(ctx, len(e.parsers), func(worker int, b delimited.Block) error {
		n := lines.Add(int64(b.Lines))
		if err := limit.Memory(bytesPerRow*float64(n), fmt.Sprintf("the first %d rows", n), "split the file"); err != nil {
			return err
		}
		return e.parsers[worker].block(table.Dialect, b)
	})
	for _, p := range e.parsers {
		e.seen.add(p.tally)
		e.traits.add(p.timer.timeTraits)
	}
	if err != nil {
		return err
	}
	return e.check()
}

// network numbers the nodes, bins the rows and builds the network.
func (e *edgeList) network() (*temporal.Network, *Report, error) {
	labels, numbers, err := e.numberNodes()
	if err != nil {
		return nil, nil, err
	}
	var chunks []chunk
	var owners [][]int32
	var claims []claim
	for i, p := range e.parsers {
		chunks, owners = append(chunks, p.chunks...), append(owners, slices.Repeat([][]int32{numbers[i]}, len(p.chunks))...)
		claims = append(claims, p.regions.claims(numbers[i])...)
	}
	e.parsers = nil
	var b *bins
	if e.saved != nil && e.saved.asSaved {
		b, err = e.saved.bins(e.seen)
	} else {
		b, err = newBins(e.options, e.times, e.seen, e.traits, chunks)
	}
	if err != nil {
		return nil, nil, err
	}
	var aboutLabels Report
	var aside sync.WaitGroup
	defer aside.Wait()
	if e.saved == nil {
		aside.Go(func() { aboutLabels.doubtLabels(labels) })
	}
	report := newReport(e.format, e.seen)
	net, err := fill(chunks, owners, b, report).Build(
		temporal.Spec{Labels: labels, Snapshots: b.count, Undirected: e.undirected, Axis: b.axis})
	if err != nil {
		return nil, nil, err
	}
	if e.binary {
		net = net.Binary()
	}
	report.count(net)
	var attributes map[string][]string
	if e.saved != nil {
		attributes = e.saved.attributes
	} else {
		report.doubtTimes(e.options, e.times, e.traits, b, net)
		aside.Wait()
		report.Doubts = append(report.Doubts, aboutLabels.Doubts...)
	}
	net, err = describeNodes(net, e.options, attributes, claims, report)
	if err != nil {
		return nil, nil, err
	}
	return net, report, nil
}

// numberNodes returns the nodes' names and, for each parser, the nodes that its
// own numbers stand for.
func (e *edgeList) numberNodes() (labels []string, numbers [][]int32, err error) {
	var parts []*interner
	for _, p := range e.parsers {
		parts = append(parts, &p.nodes)
	}
	if e.saved != nil {
		return e.saved.numberNodes(parts)
	}
	labels, numbers = merge(parts)
	return labels, numbers, nil
}

// fill hands the chunks' rows to a builder, and counts those it leaves out.
func fill(chunks []chunk, numbers [][]int32, b *bins, report *Report) *temporal.Builder {
	snapshots := make([][]int32, len(chunks))
	var outside, loops atomic.Int64
	slabs := make([]huge.Slab[int32], parallel.Workers(len(chunks)))
	parallel.Each(len(chunks), func(worker, k int) {
		c, number := &chunks[k], numbers[k]
		in, kept, self := b.index(c, slabs[worker].Take(len(c.seconds))), 0, 0
		sources, targets, weights := c.from[:len(in)], c.to[:len(in)], c.weight
		for i, t := range in {
			if t < 0 {
				continue
			}
			from, to := number[sources[i]], number[targets[i]]
			if in[kept], sources[kept], targets[kept] = t, from, to; weights != nil {
				weights[kept] = weights[i]
			}
			if kept++; from == to {
				self++
			}
		}
		outside.Add(int64(len(in) - kept))
		loops.Add(int64(self))
		snapshots[k], c.from, c.to, c.seconds, c.nanos = in[:kept], c.from[:kept], c.to[:kept], nil, nil
		if c.weight != nil {
			c.weight = c.weight[:kept]
		}
	})
	report.Outside, report.SelfLoops = int(outside.Load()), int(loops.Load())
	builder := new(temporal.Builder)
	for k, c := range chunks {
		builder.AddAll(snapshots[k], c.from, c.to, c.weight)
	}
	clear(chunks)
	return builder
}
