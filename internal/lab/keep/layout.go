package keep

import (
	"reflect"
	"slices"
	"strings"
	"time"
	"unsafe"
)

// libraryPrefix begins the paths of tnkit's packages.
const libraryPrefix = "github.com/tnkit/tnkit/"

// A kind says how a part of a value is copied.
type kind int

const (
	bytesKind kind = iota // numbers and booleans
	stringKind
	pointerKind
	sliceKind
	mapKind
	interfaceKind
	functionKind
	timeKind
	foreignKind // something that means nothing in another process, unless it is zero
)

// A slot is a part of a value that has no parts of its own.
type slot struct {
	kind         kind
	offset, size uintptr
	t            reflect.Type
	private      bool // it lies in an unexported field of one of tnkit's types
}

func (s slot) in(value unsafe.Pointer) unsafe.Pointer { return unsafe.Add(value, s.offset) }

// A layout lists the slots of a type, in order and without its padding.
type layout struct {
	slots []slot
	size  uintptr
}

// flat reports whether a value holds nothing but numbers and booleans.
func (l *layout) flat() bool {
	return !slices.ContainsFunc(l.slots, func(s slot) bool { return s.kind != bytesKind })
}

// each visits the slots of count values that lie one after another.
func (l *layout) each(first unsafe.Pointer, count int, visit func(slot, unsafe.Pointer)) {
	for i := range count {
		value := unsafe.Add(first, uintptr(i)*l.size)
		for _, s := range l.slots {
			visit(s, s.in(value))
		}
	}
}

// layouts is a cache. Variables are evaluated one after another, so it needs no lock.
var layouts = map[reflect.Type]*layout{}

func layoutOf(t reflect.Type) *layout {
	l := layouts[t]
	if l == nil {
		l = &layout{size: t.Size()}
		l.add(t, 0, false)
		layouts[t] = l
	}
	return l
}

// foreignPackages have types that stand for something of one process: a file,
// a socket, a type, or the seed of its hash function.
var foreignPackages = []string{"os", "internal/poll", "net", "reflect", "hash/maphash", "unique", "weak",
	"internal/sync"}

var kinds = map[reflect.Kind]kind{
	reflect.String: stringKind, reflect.Pointer: pointerKind, reflect.Slice: sliceKind, reflect.Map: mapKind,
	reflect.Interface: interfaceKind, reflect.Func: functionKind,
	reflect.Chan: foreignKind, reflect.UnsafePointer: foreignKind, reflect.Uintptr: foreignKind,
}

func (l *layout) add(t reflect.Type, offset uintptr, private bool) {
	s := slot{kinds[t.Kind()], offset, t.Size(), t, private}
	switch isStruct := t.Kind() == reflect.Struct; {
	case t.Size() == 0:
		return
	case t == reflect.TypeFor[time.Time]():
		s.kind = timeKind
	case isStruct && slices.Contains(foreignPackages, t.PkgPath()):
		s.kind = foreignKind // an unlocked mutex is zero, and so passes
	case isStruct && t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer["):
		// Its first field is a [0]*T, which takes no room and tells the pointer's type.
		s.kind, s.t = pointerKind, t.Field(0).Type.Elem()
	case isStruct:
		for i := range t.NumField() {
			field := t.Field(i)
			l.add(field.Type, offset+field.Offset, private || strings.HasPrefix(field.PkgPath, libraryPrefix))
		}
		return
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			l.add(t.Elem(), offset+uintptr(i)*t.Elem().Size(), private)
		}
		return
	}
	if last := len(l.slots) - 1; last >= 0 && s.kind == bytesKind && l.slots[last].continuesWith(s) {
		l.slots[last].size += s.size
		return
	}
	l.slots = append(l.slots, s)
}

func (s slot) continuesWith(next slot) bool {
	return s.kind == bytesKind && s.private == next.private && s.offset+s.size == next.offset
}

// sliceHeader is how the runtime stores a slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func bytesAt(p unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(p), size) }

func pointerAt(p unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(p) }

// valueAt returns the value at p, which can be read and set even in an unexported field.
func valueAt(p unsafe.Pointer, t reflect.Type) reflect.Value { return reflect.NewAt(t, p).Elem() }

// box copies a value that has no address, as in a map or an interface, and returns the copy's.
func box(v reflect.Value) unsafe.Pointer {
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return copied.UnsafePointer()
}

// target returns what a pointer to a variable points to.
func target(pointer any) (unsafe.Pointer, reflect.Type) {
	v := reflect.ValueOf(pointer)
	return v.UnsafePointer(), v.Type().Elem()
}

// zones are the locations that package time knows by their address.
var zones = []unsafe.Pointer{unsafe.Pointer(time.UTC), unsafe.Pointer(time.Local)}
