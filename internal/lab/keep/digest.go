package keep

import (
	"encoding/binary"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// A digest stands for the content of a value, wherever in memory that lies.
type digest struct {
	sum    uint64
	opaque bool // some part could not be looked into
}

// digestOf digests the variable that pointer points to. The unexported fields
// of tnkit's types count only if private is set. Users cannot change them, and
// they hold caches that fill as a value is used.
func digestOf(pointer any, private bool) digest {
	d := digester{private: private, known: map[span]uint64{}}
	p, t := target(pointer)
	sum := d.values(p, t, 1)
	return digest{sum, d.opaque}
}

type digester struct {
	private, opaque bool
	known           map[span]uint64
}

func mix(a, b uint64) uint64 {
	var pair [16]byte
	binary.LittleEndian.PutUint64(pair[:], a)
	binary.LittleEndian.PutUint64(pair[8:], b)
	return xxh3.Hash(pair[:])
}

func (d *digester) values(first unsafe.Pointer, t reflect.Type, count int) uint64 {
	l, sum := layoutOf(t), uint64(count)
	if len(l.slots) == 1 && l.flat() && l.slots[0].size == l.size && (d.private || !l.slots[0].private) {
		return xxh3.Hash(bytesAt(first, l.size*uintptr(count)))
	}
	l.each(first, count, func(s slot, p unsafe.Pointer) {
		if d.private || !s.private {
			sum = mix(sum, d.slot(s, p))
		}
	})
	return sum
}

// shared digests memory that other pointers may reach too, and does so only once.
func (d *digester) shared(s span, digest func() uint64) uint64 {
	sum, known := d.known[s]
	if !known {
		d.known[s] = 1 // what a cycle finds
		sum = digest()
		d.known[s] = sum
	}
	return sum
}

func (d *digester) slot(s slot, p unsafe.Pointer) uint64 {
	switch s.kind {
	case bytesKind:
		return xxh3.Hash(bytesAt(p, s.size))
	case stringKind:
		return xxh3.HashString(*(*string)(p))
	case timeKind:
		t := (*time.Time)(p)
		return mix(mix(uint64(t.Unix()), uint64(t.Nanosecond())), xxh3.HashString(t.Location().String()))
	case foreignKind:
		d.opaque = d.opaque || !valueAt(p, s.t).IsZero()
		return 0
	}
	first := pointerAt(p) // every other kind begins with a word that is nil if the value is
	if first == nil {
		return 0
	}
	switch s.kind {
	case pointerKind, sliceKind:
		count := 1
		if s.kind == sliceKind {
			count = (*sliceHeader)(p).len
		} else if zone := slices.Index(zones, first); zone >= 0 {
			return uint64(1 + zone)
		}
		element := s.t.Elem()
		return d.shared(span{first, element, count}, func() uint64 { return mix(1, d.values(first, element, count)) })
	case mapKind:
		return d.shared(span{first, s.t, 1}, func() uint64 { return d.entries(valueAt(p, s.t)) })
	case interfaceKind:
		held := valueAt(p, s.t).Elem()
		return mix(xxh3.HashString(typeName(held.Type())), d.values(box(held), held.Type(), 1))
	}
	name, portable := functionName(first)
	d.opaque = d.opaque || !portable
	return xxh3.HashString(name)
}

// entries adds up the digests of a map's entries, since their order is arbitrary.
func (d *digester) entries(m reflect.Value) uint64 {
	sum := uint64(1)
	for key, value := range m.Seq2() {
		sum += mix(d.values(box(key), key.Type(), 1), d.values(box(value), value.Type(), 1))
	}
	return sum
}
