package netio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"
	"unsafe"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/cache"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/unpack"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

const (
	// Smaller files than leastCached load about as fast as they are looked up.
	leastCached = 1e6
	// cacheCapacity is the most bytes that all cached networks take.
	cacheCapacity = 4e9
)

// LoadCached is [LoadRecord] through the user's cache folder, for files of a
// megabyte or more. An entry is named by the content of the files, the options and
// the build of the program, so it is never stale. Trouble with the cache never
// fails a load. TNKIT_CACHE names another folder, or is "off".
func LoadCached(ctx context.Context, paths []string, o Options) (*Record, error) {
	paths, err := findFiles(paths)
	if err != nil {
		return nil, err
	}
	in := inputs{paths: paths}
	if size, _ := in.size(); size >= leastCached && size <= unpack.MaxBytes && !cache.Off() {
		if dir, err := cache.Dir("networks"); err == nil {
			return loadThrough(ctx, cache.Folder{Dir: dir, Capacity: cacheCapacity}, in, o)
		}
	}
	return load(ctx, in, o, false)
}

func loadThrough(ctx context.Context, folder cache.Folder, in inputs, o Options) (*Record, error) {
	files, description := in.paths, fmt.Sprintf("%#v", o)
	for _, path := range []string{o.Nodes, o.Regions} {
		if path != "" {
			files = append(files[:len(files):len(files)], atomicfile.ExpandHome(path))
		}
	}
	for _, path := range in.paths { // a report names its files, and a name may hold a date
		description += "/" + filepath.Base(path)
	}
	key, err := cache.Key(ctx, description, files...)
	if err != nil {
		return load(ctx, in, o, false)
	}
	if sections, err := folder.Read(ctx, key, sectionCount); err == nil {
		if record, err := decodeRecord(sections, in.paths, o); err == nil {
			atomicfile.Protect(files...)
			return record, nil
		}
	}
	record, err := load(ctx, in, o, false)
	if err != nil {
		return nil, err
	}
	if record.rows != nil { // so that it is the same record as the cache gives
		record.readAgain(in.paths, o)
	}
	if sections, err := encodeRecord(record); err == nil {
		_ = folder.Write(key, sections, func() error { // after a failure, the next load tries again
			again, err := cache.Key(ctx, description, files...)
			if err == nil && again != key {
				return errors.New("a file changed while it was read")
			}
			return err
		})
	}
	return record, nil
}

// The sections of an entry, most of which are the network's arrays as they lie in memory.
const (
	summarySection = iota
	textSection    // the labels, the attributes' names, and their values, end to end
	endsSection
	linksSection
	startSection
	indexSection
	weightSection
	bitsSection
	denseSection
	sectionCount
)

type summary struct {
	Nodes, Snapshots, Attributes int
	Undirected, HasRows          bool
	Axis                         temporal.Axis // without its origin
	Dated                        bool
	Origin                       instant
	Zone                         string
	Offset                       int
	Report                       *Report
	Provenance                   temporal.Provenance
}

func encodeRecord(r *Record) ([][]byte, error) {
	net, axis := r.Network, r.Network.Axis()
	s := summary{
		Nodes: net.Nodes(), Snapshots: net.Len(), Attributes: len(net.Attributes()),
		Undirected: !net.Directed(), HasRows: r.paths != nil,
		Axis:  temporal.Axis{Start: axis.Start, Step: axis.Step, Unit: axis.Unit},
		Dated: axis.Dated(), Origin: instant{Seconds: axis.Origin.Unix(), Nanos: int32(axis.Origin.Nanosecond())},
		Zone: axis.Origin.Location().String(), Report: r.Report, Provenance: net.Provenance(),
	}
	_, s.Offset = axis.Origin.Zone()
	text, ends, err := joinTexts(net)
	if err != nil {
		return nil, err
	}
	out := make([][]byte, sectionCount)
	out[summarySection], _ = json.Marshal(s) // its numbers are finite
	out[textSection], out[endsSection] = text, cache.As[byte](ends)
	out[linksSection] = cache.As[byte](net.Links())
	switch storage := snap.Of(net).(type) {
	case *snap.Sparse:
		out[startSection], out[indexSection] = cache.As[byte](storage.Start), cache.As[byte](storage.Index)
		out[weightSection] = cache.As[byte](storage.Weight)
	case *snap.Bits:
		out[bitsSection] = cache.As[byte](storage.Data)
	case *snap.Dense:
		out[denseSection] = cache.As[byte](storage.Data)
	}
	return out, nil
}

// joinTexts returns a network's texts end to end, and where each ends.
func joinTexts(net *temporal.Network) (all []byte, ends []int, err error) {
	const bytesPerText = 48
	count := net.Nodes() * (1 + len(net.Attributes()))
	if err := limit.Memory(bytesPerText*float64(count), "the names", "do without the cache"); err != nil {
		return nil, nil, err
	}
	texts := append(net.Labels(), net.Attributes()...)
	for _, name := range net.Attributes() {
		values, _ := net.Attribute(name) // the network has it
		texts = append(texts, values...)
	}
	ends, size := make([]int, len(texts)), 0
	for i, text := range texts {
		size += len(text)
		ends[i] = size
	}
	if err := limit.Memory(float64(size), "the names", "do without the cache"); err != nil {
		return nil, nil, err
	}
	all = make([]byte, 0, size)
	for _, text := range texts {
		all = append(all, text...)
	}
	return all, ends, nil
}

func decodeRecord(sections [][]byte, paths []string, o Options) (*Record, error) {
	var s summary
	if err := json.Unmarshal(sections[summarySection], &s); err != nil {
		return nil, err
	}
	all, start := unsafe.String(unsafe.SliceData(sections[textSection]), len(sections[textSection])), 0
	texts := make([]string, 0, s.Nodes+s.Attributes*(1+s.Nodes))
	for _, end := range cache.As[int](sections[endsSection]) {
		texts, start = append(texts, all[start:end]), end
	}
	if s.Dated {
		s.Axis.Origin = datetext.InZone(s.Origin.In(time.UTC), s.Zone, s.Offset)
	}
	links := cache.As[temporal.Link](sections[linksSection])
	spec := temporal.Spec{Labels: texts[:s.Nodes], Snapshots: s.Snapshots, Undirected: s.Undirected, Axis: s.Axis}
	net, err := temporal.FromLinks(spec, links)
	if err != nil {
		return nil, err
	}
	net = snap.With(net, decodeStorage(sections, s.Snapshots, len(links))).WithProvenance(s.Provenance)
	for i, name := range texts[s.Nodes:][:s.Attributes] {
		if net, err = net.WithAttribute(name, texts[s.Nodes+s.Attributes+i*s.Nodes:][:s.Nodes]); err != nil {
			return nil, err
		}
	}
	record := &Record{Network: net, Report: s.Report}
	if s.HasRows {
		record.readAgain(paths, o)
	}
	return record, nil
}

func decodeStorage(sections [][]byte, snapshots, links int) snap.Matrix {
	switch {
	case len(sections[startSection]) > 0:
		return &snap.Sparse{Links: links, Start: cache.As[int](sections[startSection]),
			Index: cache.As[int32](sections[indexSection]), Weight: cache.As[float64](sections[weightSection])}
	case len(sections[denseSection]) > 0:
		return &snap.Dense{Snapshots: snapshots, Links: links, Data: cache.As[float64](sections[denseSection])}
	}
	return &snap.Bits{Snapshots: snapshots, Links: links, Data: cache.As[uint64](sections[bitsSection])}
}
