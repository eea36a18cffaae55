package keep

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sort"
	"time"
	"unsafe"
)

// A span is count values of one type that lie one after another.
type span struct {
	first unsafe.Pointer
	t     reflect.Type
	count int
}

func (s span) start() uintptr { return uintptr(s.first) }
func (s span) end() uintptr   { return s.start() + s.t.Size()*uintptr(s.count) }

// spanOf returns the memory that a pointer or a slice at p can reach.
func spanOf(s slot, p unsafe.Pointer) span {
	if s.kind == sliceKind {
		return span{pointerAt(p), s.t.Elem(), (*sliceHeader)(p).cap}
	}
	return span{pointerAt(p), s.t.Elem(), 1}
}

// A refusal is the reason why a value cannot be copied. It travels as a panic
// through the walks of this package, which are deeply recursive.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func catchRefusal(err *error) {
	switch problem := recover().(type) {
	case nil:
	case refusal:
		*err = problem.error
	default:
		panic(problem)
	}
}

// A pace refuses work that goes on past a deadline.
type pace struct {
	deadline time.Time
	steps    int
}

var errTooLarge = errors.New("copying it takes longer than computing it")

// step counts work, in units of a slot or of a kilobyte.
func (p *pace) step(units int) {
	const stepsBetweenLooks = 4096 // at the clock
	if p.steps += units; p.steps >= stepsBetweenLooks {
		if p.steps = 0; time.Now().After(p.deadline) {
			panic(refusal{errTooLarge})
		}
	}
}

// A survey finds all the memory that some values can reach.
type survey struct {
	*pace
	spans, unread []span
	// longest holds, for each end of a span and type, the most values that were found
	// before it. The rows cut from one slice share their end, and are so read only once.
	longest map[spanEnd]int
	maps    map[unsafe.Pointer]bool
}

type spanEnd struct {
	address uintptr
	t       reflect.Type
}

// blocksOf returns the memory that the variables can reach, as blocks in the
// order of their addresses. What overlaps, such as a matrix and a view of it or a
// struct and a pointer to its field, is one block, and stays shared in the copy.
func blocksOf(variables []any, p *pace) []span {
	s := survey{pace: p, longest: map[spanEnd]int{}, maps: map[unsafe.Pointer]bool{}}
	for _, variable := range variables {
		first, t := target(variable)
		s.values(span{first, t, 1})
	}
	for len(s.unread) > 0 {
		last := len(s.unread) - 1
		next := s.unread[last]
		s.unread = s.unread[:last]
		s.values(next)
	}
	slices.SortFunc(s.spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.start(), b.start()), cmp.Compare(b.end(), a.end()))
	})
	var blocks []span
	for _, next := range s.spans {
		last := len(blocks) - 1
		switch {
		case last < 0 || next.start() >= blocks[last].end():
			blocks = append(blocks, next)
		case next.end() <= blocks[last].end():
		case next.t == blocks[last].t && (next.start()-blocks[last].start())%next.t.Size() == 0:
			blocks[last].count = int((next.end() - blocks[last].start()) / next.t.Size())
		default:
			refuse("it holds a %v and a %v that overlap", blocks[last].t, next.t)
		}
	}
	return blocks
}

// locate returns the block that holds an address, and the offset within it.
func locate(blocks []span, p unsafe.Pointer) (block int, offset uintptr) {
	block = sort.Search(len(blocks), func(i int) bool { return blocks[i].end() > uintptr(p) })
	if block == len(blocks) || blocks[block].start() > uintptr(p) {
		refuse("it changed while it was copied")
	}
	return block, uintptr(p) - blocks[block].start()
}

func (s *survey) values(in span) {
	if l := layoutOf(in.t); !l.flat() {
		l.each(in.first, in.count, s.slot)
	}
}

func (s *survey) slot(at slot, p unsafe.Pointer) {
	s.step(1)
	switch at.kind {
	case pointerKind, sliceKind:
		s.add(spanOf(at, p))
	case timeKind:
		s.add(span{unsafe.Pointer((*time.Time)(p).Location()), reflect.TypeFor[time.Location](), 1})
	case mapKind:
		if !s.maps[pointerAt(p)] {
			s.maps[pointerAt(p)] = true
			for key, value := range valueAt(p, at.t).Seq2() {
				s.values(span{box(key), key.Type(), 1})
				s.values(span{box(value), value.Type(), 1})
			}
		}
	case interfaceKind:
		if held := valueAt(p, at.t).Elem(); held.IsValid() {
			// Such a value, like io.EOF, is known by its address, which a copy would not have.
			if held.Kind() == reflect.Pointer && held.Type().Elem().Size() > 0 && inProgram(held.UnsafePointer()) {
				refuse("it holds a package's own %v", held.Type())
			}
			s.values(span{box(held), held.Type(), 1})
		}
	case foreignKind:
		if !valueAt(p, at.t).IsZero() {
			refuse("it holds a %v, which cannot be copied to another cell", at.t)
		}
	}
}

func (s *survey) add(found span) {
	if found.end() == found.start() || found.first == nil || slices.Contains(zones, found.first) {
		return
	}
	end := spanEnd{found.end(), found.t}
	if known := s.longest[end]; found.count > known {
		s.longest[end] = found.count
		s.spans = append(s.spans, found)
		s.unread = append(s.unread, span{found.first, found.t, found.count - known})
	}
}
