package netio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/npy"
	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/internal/text/unpack"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// loader reads the files of one load into one log.
type loader struct {
	inputs inputs
	// given are the user's options, and options also has what the file implies.
	given, options Options
	report         *Report

	// first is the format of the first file with rows, and times that of all.
	first   *format
	times   timeFormat
	parsers []*parser
	listed  []listedNodes
	// storedZone is the zone that a file gives for its moments, if that is not UTC.
	storedZone string
	// stack is the network if the input is a stack of matrices.
	stack *temporal.Network
	// ahead has what all files together say of dates and numbers, once that is needed.
	ahead *spellings
	// memory is an estimate of the bytes that the rows and names so far will take.
	memory, rows atomic.Int64

	seen   tally
	traits timeTraits
}

// load reads and bins. Unless keepRows is set, a large record keeps no rows.
func load(ctx context.Context, in inputs, o Options, keepRows bool) (*Record, error) {
	if _, err := binning.ParseWidth(o.Bin, 0); err != nil { // now, not after a long read
		return nil, fmt.Errorf("%s %w", option("Bin"), err)
	}
	o.Nodes, o.Regions = atomicfile.ExpandHome(o.Nodes), atomicfile.ExpandHome(o.Regions)
	l := &loader{inputs: in, given: o, options: o, report: new(Report)}
	for range delimited.Workers() {
		l.parsers = append(l.parsers, new(parser))
	}
	size, regular := in.size()
	ctx, meter := progress.Start(ctx, int(size))
	if err := in.each(meter, func(name string, f *unpack.File) error { return l.readFile(ctx, name, f) }); err != nil {
		return nil, err
	}
	record, err := l.record(ctx, keepRows || !regular)
	if err != nil && len(in.paths) == 1 {
		return nil, fmt.Errorf("%s: %w", in.paths[0], err)
	} else if err != nil {
		return nil, err
	}
	record.Network = record.Network.WithProvenance(l.provenance())
	return record, nil
}

func (l *loader) readFile(ctx context.Context, name string, f *unpack.File) (err error) {
	isStack := bytes.HasPrefix(f.Head(), []byte(npy.Magic))
	if l.stack != nil || l.first != nil && (isStack || l.first.saved != nil) {
		return errAlone
	}
	file := &inputFile{index: l.report.Files, name: name}
	l.report.Files++
	if isStack {
		l.stack, err = readStack(f, l.options)
		return err
	}
	err = withSource(f, l.options, 3, func(src rowSource) error { return l.readRows(ctx, src, file) })
	if name != "" && (errors.Is(err, errEmpty) || errors.Is(err, errNoRows)) {
		return nil // a day without a link
	}
	return err
}

var errAlone = errors.New("a saved network or a stack of matrices is read alone, and not with other files")

func (l *loader) readRows(ctx context.Context, src rowSource, file *inputFile) error {
	about := src.about()
	file.rowName = about.RowName
	l.storedZone = cmp.Or(l.storedZone, about.Zone)
	f, err := newFormat(ctx, src, file, &l.options)
	if err != nil {
		return err
	}
	if l.first != nil {
		f.times.orders = l.times.orders
	}
	if err := f.learn(ctx, src, l.options); err != nil {
		return err
	}
	if f.open() && file.name != "" {
		l.settle(ctx, f)
	}
	if err := l.join(f); err != nil {
		return err
	}
	before := l.rowsRead()
	for _, p := range l.parsers {
		p.begin(f)
	}
	skipped, err := src.batches(ctx, f, len(l.parsers), l.parse)
	if err != nil {
		return err
	}
	l.report.addFile(f, skipped, l.rowsRead()-before)
	for _, d := range src.about().Doubts {
		doubt.Add(l.report, d.Code, "%s", d.Sentence)
	}
	return l.list(about)
}

func (l *loader) rowsRead() (rows int) {
	for _, p := range l.parsers {
		rows += p.seen.rows
	}
	return rows
}

// The most memory that a row and a name take on their way into a network, as
// measured on files with few names and with a new one in nearly every cell. A
// name's own bytes come on top, and a sixth more for the text that they are read from.
const (
	bytesPerRow  = 50
	bytesPerName = 110
)

// parse has a worker read a batch, and refuses a record that would not fit.
func (l *loader) parse(worker int, b *table.Batch) error {
	p := l.parsers[worker]
	held := func() int {
		kept := p.seen.rows - p.seen.incomplete - p.seen.filtered
		return bytesPerRow*kept + bytesPerName*p.nodes.Len() + p.nodes.Bytes()*7/6
	}
	what := fmt.Sprintf("the first %d rows and their names", l.rows.Add(int64(b.Rows)))
	remedy := "split the file, or keep fewer rows with " + option("Where")
	// The workers' tables of names double at about the same time, while the old ones are still held.
	if err := limit.Memory(float64(len(l.parsers)*p.nodes.Growth(2*b.Rows)), what, remedy); err != nil {
		return err
	}
	before := held()
	if err := p.batch(b); err != nil {
		return err
	}
	if p.nodes.Len() > temporal.MaxNodes {
		return fmt.Errorf("%w: the file has over %d nodes", limit.ErrTooLarge, temporal.MaxNodes)
	}
	return limit.Total(float64(l.memory.Add(int64(held()-before))), what, remedy)
}

// join refuses a file whose rows cannot be in one log with those before it.
func (l *loader) join(f *format) error {
	if l.first == nil {
		l.first, l.times = f, f.times
		return nil
	}
	l.times.orders = f.times.orders
	differs := func(what string) error {
		return fmt.Errorf("this file and %s cannot be one log: %s", cmp.Or(l.first.file.name, "the first"), what)
	}
	switch first := l.first; {
	case f.saved != nil:
		return errAlone
	case f.times.kind != l.times.kind:
		return differs(fmt.Sprintf("its times are %s, and those were %s", f.times.kind, l.times.kind))
	case f.times.unit != l.times.unit:
		return differs("their times are in different units; set " + option("TimeUnit") + " if they are not")
	case (f.at[weight] >= 0) != (first.at[weight] >= 0):
		return differs(`only one has weights; set ` + option("Weight") + ` to "-" to count rows`)
	case f.undirected != first.undirected && !l.options.Undirected:
		return differs("only one is undirected; set " + option("Undirected") + " to read both so")
	case f.changes != first.changes || f.bipartite != first.bipartite:
		return differs("they are KONECT files of different kinds")
	case !l.report.Doubted("restarted_times") && f.mayRestart(first):
		doubt.Add(l.report, "restarted_times", "The times of %s and %s were read on one clock. If each file counts "+
			"from its own start, their rows are mixed: write the times as dates.", first.file.name, f.file.name)
	}
	return nil
}

// spellings is what several files together say of their dates and numbers.
type spellings struct {
	orders datetext.Order
	marks  [weight + 1]map[delimited.Decimal]bool
}

// settle lets the other files decide what one leaves open: the file of 03/04/2019
// does not tell the day from the month, and that of 13/04/2019 does.
func (l *loader) settle(ctx context.Context, f *format) {
	if _, regular := l.inputs.size(); l.ahead == nil && regular {
		l.ahead = l.lookAhead(ctx)
	} else if l.ahead == nil {
		return
	}
	f.times.orders = cmp.Or(f.times.orders&l.ahead.orders, f.times.orders)
	for r, mark := range map[role]*delimited.Decimal{when: &f.times.mark, weight: &f.mark} {
		for only := range l.ahead.marks[r] {
			if f.openMark[r] && len(l.ahead.marks[r]) == 1 {
				*mark = only
			}
		}
	}
}

// lookAhead learns from the top of every file. A file's faults come again when it is read.
func (l *loader) lookAhead(ctx context.Context) *spellings {
	s := &spellings{orders: datetext.AnyOrder}
	s.marks[when], s.marks[weight] = map[delimited.Decimal]bool{}, map[delimited.Decimal]bool{}
	learn := func(src rowSource) error {
		o := l.options
		f, err := newFormat(ctx, src, &inputFile{}, &o)
		if err != nil || f.learn(ctx, src, o) != nil {
			return err
		}
		s.orders &= f.times.orders
		for r, mark := range map[role]delimited.Decimal{when: f.times.mark, weight: f.mark} {
			if mark.Settled() {
				s.marks[r][mark] = true
			}
		}
		return nil
	}
	_ = l.inputs.each(nil, func(_ string, f *unpack.File) error {
		_ = withSource(f, l.options, 3, learn)
		return ctx.Err()
	})
	return s
}

// listedNodes are the nodes that a file lists apart from its rows, as the first
// parser numbers them.
type listedNodes struct {
	numbers    []int32
	attributes map[string][]string
}

func (l *loader) list(about table.About) error {
	if about.Nodes == nil || about.Preamble != "" {
		return nil
	}
	listed := listedNodes{attributes: about.Attributes}
	for _, name := range about.Nodes {
		if isBlank := len(bytes.TrimSpace([]byte(name))) == 0; isBlank || checkText(name) != nil {
			return fmt.Errorf("the file lists the node %s, which is no name", quote(name))
		}
		listed.numbers = append(listed.numbers, l.parsers[0].nodes.Number([]byte(name)))
	}
	l.listed = append(l.listed, listed)
	return nil
}
