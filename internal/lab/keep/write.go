package keep

import (
	"bufio"
	"encoding/binary"
	"io"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// A copy of some variables consists of the number of blocks, the type and
// length of each, their contents, and the variables themselves. Only a program of
// the same notebook reads it, so it has the machine's byte order and no version.
//
// A pointer is written as one of these, or as firstBlock plus its block and then its offset.
const (
	nilPointer   = iota
	emptyPointer // to something that takes no room
	firstZone
	firstBlock = firstZone + 2
)

type writer struct {
	pace
	out    *bufio.Writer // it holds its first error until Flush
	blocks []span
	// Types and maps are written out where they first occur, and by number afterwards.
	types map[reflect.Type]int
	maps  map[unsafe.Pointer]int
}

// write copies the variables that the pointers point to, with all that they reach.
func write(out io.Writer, variables []any, deadline time.Time) (err error) {
	defer catchRefusal(&err)
	w := &writer{
		pace: pace{deadline: deadline}, out: bufio.NewWriterSize(out, 1<<16),
		types: map[reflect.Type]int{}, maps: map[unsafe.Pointer]int{},
	}
	w.blocks = blocksOf(variables, &w.pace)
	w.number(len(w.blocks))
	for i, block := range w.blocks {
		if layoutOf(block.t).flat() { // its type does not matter, and may have no name
			block = span{block.first, reflect.TypeFor[byte](), int(block.end() - block.start())}
			w.blocks[i] = block
		}
		w.typeOf(block.t)
		w.number(block.count)
	}
	for _, block := range w.blocks {
		w.values(block)
	}
	for _, variable := range variables {
		first, t := target(variable)
		w.values(span{first, t, 1})
	}
	return w.out.Flush()
}

func (w *writer) number(n int) { w.bytes(binary.AppendUvarint(w.out.AvailableBuffer(), uint64(n))) }

func (w *writer) bytes(content []byte) {
	w.step(1 + len(content)>>10)
	_, _ = w.out.Write(content)
}

func (w *writer) text(text string) {
	w.number(len(text))
	w.bytes(unsafe.Slice(unsafe.StringData(text), len(text)))
}

// typeOf writes 0 for nil.
func (w *writer) typeOf(t reflect.Type) {
	if n, known := w.types[t]; known || t == nil {
		w.number(n)
		return
	}
	if findType(t.String(), typeName(t)) != t {
		refuse("it holds a %v, and another cell could not tell which type that is", t)
	}
	w.types[t] = len(w.types) + 1
	w.number(w.types[t])
	w.text(t.String())
	w.text(typeName(t))
}

func (w *writer) values(s span) {
	if l := layoutOf(s.t); l.flat() {
		w.bytes(bytesAt(s.first, s.end()-s.start()))
	} else {
		l.each(s.first, s.count, w.slot)
	}
}

func (w *writer) slot(s slot, p unsafe.Pointer) {
	switch s.kind {
	case bytesKind:
		w.bytes(bytesAt(p, s.size))
	case stringKind:
		w.text(*(*string)(p))
	case pointerKind:
		w.pointer(spanOf(s, p))
	case sliceKind:
		w.pointer(spanOf(s, p))
		w.number((*sliceHeader)(p).len)
		w.number((*sliceHeader)(p).cap)
	case timeKind:
		// The reading of the monotonic clock counts from the start of this process, and is left behind.
		t := (*time.Time)(p).Round(0)
		w.bytes(bytesAt(unsafe.Pointer(&t), unsafe.Offsetof(timeFields{}.zone)))
		w.pointer(span{(*timeFields)(unsafe.Pointer(&t)).zone, reflect.TypeFor[time.Location](), 1})
	case mapKind:
		w.entries(valueAt(p, s.t))
	case interfaceKind:
		if held := valueAt(p, s.t).Elem(); held.IsValid() {
			w.typeOf(held.Type())
			w.values(span{box(held), held.Type(), 1})
		} else {
			w.typeOf(nil)
		}
	case functionKind:
		w.function(pointerAt(p), s.t)
	}
}

// timeFields is how package time stores a Time.
type timeFields struct {
	_    [2]uint64
	zone unsafe.Pointer
}

func (w *writer) pointer(to span) {
	switch zone := slices.Index(zones, to.first); {
	case to.first == nil:
		w.number(nilPointer)
	case to.end() == to.start():
		w.number(emptyPointer)
	case zone >= 0:
		w.number(firstZone + zone)
	default:
		block, offset := locate(w.blocks, to.first)
		w.number(firstBlock + block)
		w.number(int(offset))
	}
}

// entries writes 0 for a nil map.
func (w *writer) entries(m reflect.Value) {
	if n, known := w.maps[m.UnsafePointer()]; known || m.IsNil() {
		w.number(n)
		return
	}
	w.maps[m.UnsafePointer()] = len(w.maps) + 1
	w.number(len(w.maps))
	w.number(m.Len())
	for key, value := range m.Seq2() {
		w.values(span{box(key), key.Type(), 1})
		w.values(span{box(value), value.Type(), 1})
	}
}

func (w *writer) function(function unsafe.Pointer, t reflect.Type) {
	if function == nil {
		w.text("")
		return
	}
	name, portable := functionName(function)
	if !portable || findFunction(name) != *(*uintptr)(function) {
		refuse("it holds a function literal or a method value (%v), which cannot be copied", t)
	}
	w.text(name)
}
