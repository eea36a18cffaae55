package netcache

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// An entry is the lengths of its sections, a checksum, and the sections, which
// are the network's arrays as they lie in memory.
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

type head struct {
	lengths  [sectionCount]int64
	checksum uint64
}

type summary struct {
	Nodes, Snapshots, Attributes int
	Undirected, Dated            bool
	Axis                         temporal.Axis // without its origin
	Seconds, Nanos               int64
	Zone                         string
	Offset                       int
	Report                       *netio.Report
}

var errDamaged = errors.New("the entry is damaged")

// as views a slice's memory as a slice of another type, which holds no pointers.
func as[To, From any](values []From) []To {
	var to To
	var from From
	if len(values) == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(&values[0])), uintptr(len(values))*unsafe.Sizeof(from)/unsafe.Sizeof(to))
}

func sections(net *temporal.Network, report *netio.Report) [][]byte {
	axis := net.Axis()
	s := summary{Nodes: net.Nodes(), Snapshots: net.Len(), Attributes: len(net.Attributes()), Undirected: !net.Directed(),
		Dated: axis.Dated(), Seconds: axis.Origin.Unix(), Nanos: int64(axis.Origin.Nanosecond()), Zone: axis.Origin.Location().String(),
		Axis: temporal.Axis{Start: axis.Start, Step: axis.Step, Unit: axis.Unit}, Report: report}
	_, s.Offset = axis.Origin.Zone()
	texts := append(net.Labels(), net.Attributes()...)
	for _, name := range net.Attributes() {
		values, _ := net.Attribute(name) // the network has it
		texts = append(texts, values...)
	}
	ends, end := make([]int, len(texts)), 0
	for i, text := range texts {
		end += len(text)
		ends[i] = end
	}
	out := make([][]byte, sectionCount)
	out[summarySection], _ = json.Marshal(s) // its numbers are finite
	out[textSection], out[endsSection], out[linksSection] = []byte(strings.Join(texts, "")), as[byte](ends), as[byte](net.Links())
	switch storage := snap.Of(net).(type) {
	case *snap.Sparse:
		out[startSection], out[indexSection], out[weightSection] = as[byte](storage.Start), as[byte](storage.Index), as[byte](storage.Weight)
	case *snap.Bits:
		out[bitsSection] = as[byte](storage.Data)
	case *snap.Dense:
		out[denseSection] = as[byte](storage.Data)
	}
	return out
}

// checksum hashes the sections piece by piece, after load has had each piece.
func checksum(ctx context.Context, sections [][]byte, load func(part []byte, offset int64) error) (uint64, error) {
	var parts [][]byte
	var offsets []int64
	offset := int64(unsafe.Sizeof(head{}))
	for _, section := range sections {
		for start := 0; start == 0 || start < len(section); start += piece {
			part := section[start:min(start+piece, len(section))]
			parts, offsets, offset = append(parts, part), append(offsets, offset), offset+int64(len(part))
		}
	}
	sums := make([]uint64, len(parts))
	err := parallel.For(ctx, len(parts), func(_, i int) error {
		err := load(parts[i], offsets[i])
		sums[i] = xxh3.Hash(parts[i])
		return err
	})
	return xxh3.Hash(as[byte](sums)), err
}

// writeEntry does not wait for the disk, as a durable write would: the checksum
// finds an entry that a crash has left incomplete.
func writeEntry(path string, sections [][]byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // it is gone after the rename
	var h head
	for i, section := range sections {
		h.lengths[i] = int64(len(section))
	}
	h.checksum, err = checksum(context.Background(), sections, func(part []byte, offset int64) error {
		_, err := file.WriteAt(part, offset)
		return err
	})
	_, headErr := file.WriteAt(as[byte]([]head{h}), 0)
	if err := errors.Join(err, headErr, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func readEntry(ctx context.Context, path string) (*temporal.Network, *netio.Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	h := make([]head, 1)
	info, err := file.Stat()
	if _, readErr := io.ReadFull(file, as[byte](h)); err != nil || readErr != nil {
		return nil, nil, errDamaged
	}
	left := info.Size() - int64(unsafe.Sizeof(h[0]))
	sections := make([][]byte, sectionCount)
	for i, length := range h[0].lengths {
		if left -= length; length < 0 || left < 0 {
			return nil, nil, errDamaged
		}
		sections[i] = as[byte](huge.Make[uint64](int(length+7) / 8))[:length]
	}
	sum, err := checksum(ctx, sections, func(part []byte, offset int64) error {
		_, err := file.ReadAt(part, offset)
		return err
	})
	var s summary
	if err != nil || sum != h[0].checksum || json.Unmarshal(sections[summarySection], &s) != nil {
		return nil, nil, errDamaged
	}
	net, err := s.network(sections)
	return net, s.Report, err
}

func (s summary) network(sections [][]byte) (*temporal.Network, error) {
	all, start := string(sections[textSection]), 0
	texts := make([]string, 0, s.Nodes+s.Attributes*(1+s.Nodes))
	for _, end := range as[int](sections[endsSection]) {
		texts, start = append(texts, all[start:end]), end
	}
	links := as[temporal.Link](sections[linksSection])
	var storage snap.Matrix = &snap.Bits{Snapshots: s.Snapshots, Links: len(links), Data: as[uint64](sections[bitsSection])}
	if len(sections[startSection]) > 0 {
		storage = &snap.Sparse{Links: len(links), Start: as[int](sections[startSection]),
			Index: as[int32](sections[indexSection]), Weight: as[float64](sections[weightSection])}
	} else if len(sections[denseSection]) > 0 {
		storage = &snap.Dense{Snapshots: s.Snapshots, Links: len(links), Data: as[float64](sections[denseSection])}
	}
	if s.Dated {
		s.Axis.Origin = datetext.InZone(time.Unix(s.Seconds, s.Nanos), s.Zone, s.Offset)
	}
	net, err := temporal.FromLinks(temporal.Spec{Labels: texts[:s.Nodes], Snapshots: s.Snapshots, Undirected: s.Undirected, Axis: s.Axis}, links)
	if err == nil {
		net = snap.With(net, storage)
	}
	for i := 0; i < s.Attributes && err == nil; i++ {
		net, err = net.WithAttribute(texts[s.Nodes+i], texts[s.Nodes+s.Attributes+i*s.Nodes:][:s.Nodes])
	}
	return net, err
}
