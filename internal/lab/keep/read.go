package keep

import (
	"bufio"
	"encoding/binary"
	"io"
	"reflect"
	"unsafe"
)

// A reader reads what [write] wrote.
type reader struct {
	in     *bufio.Reader
	blocks []span
	types  []reflect.Type
	maps   []unsafe.Pointer
}

func newReader(in io.Reader) *reader { return &reader{in: bufio.NewReaderSize(in, 1<<16)} }

// read fills the variables that the pointers point to from the next copy.
func (r *reader) read(variables []any) (err error) {
	defer catchRefusal(&err)
	r.types, r.maps = []reflect.Type{nil}, []unsafe.Pointer{nil}
	r.blocks = make([]span, r.number())
	for i := range r.blocks {
		t, count := r.typeOf(), r.number()
		r.blocks[i] = span{allocate(t, count), t, count}
	}
	for _, block := range r.blocks {
		r.values(block)
	}
	for _, variable := range variables {
		first, t := target(variable)
		r.values(span{first, t, 1})
	}
	return nil
}

func allocate(t reflect.Type, count int) unsafe.Pointer {
	if t == reflect.TypeFor[byte]() { // it may stand for any numbers, so it is aligned for the widest
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (count+7)/8)))
	}
	return reflect.MakeSlice(reflect.SliceOf(t), count, count).UnsafePointer()
}

func (r *reader) number() int {
	n, err := binary.ReadUvarint(r.in)
	if err != nil {
		panic(refusal{err})
	}
	return int(n)
}

func (r *reader) bytes(into []byte) {
	if _, err := io.ReadFull(r.in, into); err != nil {
		panic(refusal{err})
	}
}

func (r *reader) text() string {
	text := make([]byte, r.number())
	r.bytes(text)
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (r *reader) typeOf() reflect.Type {
	n := r.number()
	if n == len(r.types) {
		short, name := r.text(), r.text()
		t := findType(short, name)
		if t == nil {
			refuse("this program has no single type %s", name)
		}
		r.types = append(r.types, t)
	}
	return r.types[n]
}

func (r *reader) values(s span) {
	if l := layoutOf(s.t); l.flat() {
		r.bytes(bytesAt(s.first, s.end()-s.start()))
	} else {
		l.each(s.first, s.count, r.slot)
	}
}

// value reads a value that has no place yet.
func (r *reader) value(t reflect.Type) reflect.Value {
	v := reflect.New(t)
	r.values(span{v.UnsafePointer(), t, 1})
	return v.Elem()
}

func (r *reader) slot(s slot, p unsafe.Pointer) {
	switch s.kind {
	case bytesKind:
		r.bytes(bytesAt(p, s.size))
	case stringKind:
		*(*string)(p) = r.text()
	case pointerKind:
		*(*unsafe.Pointer)(p) = r.pointer()
	case sliceKind:
		*(*sliceHeader)(p) = sliceHeader{r.pointer(), r.number(), r.number()}
	case timeKind:
		r.bytes(bytesAt(p, unsafe.Offsetof(timeFields{}.zone)))
		(*timeFields)(p).zone = r.pointer()
	case mapKind:
		*(*unsafe.Pointer)(p) = r.entries(s.t)
	case interfaceKind:
		if t := r.typeOf(); t != nil {
			valueAt(p, s.t).Set(r.value(t))
		}
	case functionKind:
		if name := r.text(); name != "" {
			address := findFunction(name)
			if address == 0 {
				refuse("this program has no single function %s", name)
			}
			*(**uintptr)(p) = &address // a function value points to its code's address
		}
	}
}

// nothing is what pointers to things that take no room point to.
var nothing [1]uint64

func (r *reader) pointer() unsafe.Pointer {
	switch n := r.number(); {
	case n == nilPointer:
		return nil
	case n == emptyPointer:
		return unsafe.Pointer(&nothing)
	case n < firstBlock:
		return zones[n-firstZone]
	default:
		return unsafe.Add(r.blocks[n-firstBlock].first, r.number())
	}
}

func (r *reader) entries(t reflect.Type) unsafe.Pointer {
	n := r.number()
	if n == len(r.maps) {
		count := r.number()
		m := reflect.MakeMapWithSize(t, count)
		r.maps = append(r.maps, m.UnsafePointer())
		for range count {
			m.SetMapIndex(r.value(t.Key()), r.value(t.Elem()))
		}
	}
	return r.maps[n]
}
