package netio

import (
	"context"
	"slices"
	"sync"

	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/text/names"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
)

// record turns what was read into a network.
func (l *loader) record(ctx context.Context, keepRows bool) (record *Record, err error) {
	record = &Record{Network: l.stack, Report: l.report}
	var nodes nodeFacts
	if l.stack != nil {
		l.report.Edges = countEdges(l.stack)
		l.report.Rows = l.report.Edges
	} else if nodes, err = l.bin(record, keepRows); err != nil {
		return nil, err
	}
	record.Network, err = describeNodes(ctx, record.Network, l.options, nodes, l.report)
	return record, err
}

// bin numbers the nodes, sorts the rows into snapshots, and gives both to the record.
func (l *loader) bin(record *Record, keepRows bool) (nodes nodeFacts, err error) {
	if l.first == nil {
		return nodes, errNoRows
	}
	for _, p := range l.parsers {
		l.seen.add(&p.seen)
		l.traits.add(p.timer.timeTraits)
	}
	if err := l.checkRows(); err != nil {
		return nodes, err
	}
	chunks, nodes, err := l.numberNodes()
	if err != nil {
		return nodes, err
	}
	var aboutLabels doubt.Cautions
	var aside sync.WaitGroup
	defer aside.Wait()
	if l.first.saved == nil {
		aside.Go(func() { doubtLabels(&aboutLabels, nodes.labels) })
	}
	l.report.addRows(l.first, &l.seen)
	bins, err := l.layBins(chunks)
	if err != nil {
		return nodes, err
	}
	if l.first.changes {
		chunks = []binning.Chunk{pairChanges(chunks, l.undirected(), l.report)}
	}
	var counts binning.Counts
	if !l.asSaved() {
		record.rows = &rawLog{chunks, l.times.unit}
		if !keepRows && l.seen.rows > mostRowsKept {
			record.readAgain(l.inputs.paths, l.given)
		}
	}
	if record.Network, counts, err = bins.Fill(chunks, nodes.labels, l.undirected()); err != nil {
		return nodes, err
	}
	if l.options.Binary {
		record.Network = record.Network.Binary()
	}
	l.report.addCounts(counts, countEdges(record.Network))
	if l.first.saved == nil {
		l.doubtTimes(bins, record.Network)
	}
	aside.Wait()
	l.report.Cautions = doubt.Join(l.report.Cautions, aboutLabels)
	return nodes, nil
}

func (l *loader) asSaved() bool { return l.first.saved != nil && l.first.saved.asSaved }

func (l *loader) undirected() bool {
	return l.options.Undirected || l.first.undirected || l.seen.undirected.found()
}

// nodeFacts is what the edge list itself says of the nodes.
type nodeFacts struct {
	labels     []string
	attributes map[string][]string
	claims     []claim
}

// numberNodes puts the nodes in order, and returns all rows with those numbers.
func (l *loader) numberNodes() (chunks []binning.Chunk, nodes nodeFacts, err error) {
	var sets []*names.Set
	for _, p := range l.parsers {
		sets = append(sets, &p.nodes)
	}
	var numbers [][]int32
	if saved := l.first.saved; saved != nil {
		nodes.labels, nodes.attributes = saved.spec.Labels, saved.attributes
		if numbers, err = saved.numberNodes(sets); err != nil {
			return nil, nodes, err
		}
	} else {
		nodes.labels, numbers = names.Merge(sets)
		nodes.attributes = listedAttributes(l.listed, numbers[0], len(nodes.labels))
	}
	for i, p := range l.parsers {
		nodes.claims = append(nodes.claims, p.regions.claims(numbers[i])...)
	}
	chunks = renumber(l.parsers, numbers)
	l.parsers = nil
	return chunks, nodes, nil
}

// renumber returns the parsers' chunks in the order of the files, with the nodes
// that each parser's own numbers stand for.
func renumber(parsers []*parser, numbers [][]int32) []binning.Chunk {
	type owned struct {
		chunk
		number []int32
	}
	var all []owned
	for i, p := range parsers {
		for _, c := range p.chunks {
			all = append(all, owned{c, numbers[i]})
		}
	}
	slices.SortFunc(all, func(a, b owned) int { return a.at.compare(b.at) })
	chunks := make([]binning.Chunk, len(all))
	parallel.Each(len(all), func(_, k int) {
		chunks[k] = all[k].Chunk
		for _, list := range [][]int32{all[k].From, all[k].To} {
			number := all[k].number
			for i, own := range list {
				list[i] = number[own]
			}
		}
	})
	return chunks
}

func listedAttributes(lists []listedNodes, number []int32, nodes int) map[string][]string {
	attributes := map[string][]string{}
	for _, listed := range lists {
		for name, values := range listed.attributes {
			if attributes[name] == nil {
				attributes[name] = make([]string, nodes)
			}
			for i, value := range values {
				attributes[name][number[listed.numbers[i]]] = value
			}
		}
	}
	return attributes
}
