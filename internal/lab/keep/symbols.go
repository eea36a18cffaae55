package keep

import (
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// Types and functions lie at other addresses in the next cell's program, so they
// are stored by name. That program has them, because it still holds the code
// that would compute the value.

// typeName is like Type.String with whole import paths.
func typeName(t reflect.Type) string {
	if t.Name() != "" {
		return t.PkgPath() + "." + t.Name()
	}
	switch t.Kind() {
	case reflect.Pointer:
		return "*" + typeName(t.Elem())
	case reflect.Slice:
		return "[]" + typeName(t.Elem())
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), typeName(t.Elem()))
	case reflect.Map:
		return "map[" + typeName(t.Key()) + "]" + typeName(t.Elem())
	}
	return t.String()
}

// typeLinks lists the program's unnamed types, among which is a pointer to each
// named one. The Go project keeps this function for such use (go.dev/issue/67401).
//
//go:linkname typeLinks reflect.typelinks
func typeLinks() (sections []unsafe.Pointer, offsets [][]int32)

// programTypes maps the result of Type.String to the types that give it.
var programTypes = sync.OnceValue(func() map[string][]reflect.Type {
	types := map[string][]reflect.Type{}
	add := func(t reflect.Type) {
		if short := t.String(); !slices.Contains(types[short], t) {
			types[short] = append(types[short], t)
		}
	}
	sections, offsets := typeLinks()
	for i, section := range sections {
		for _, offset := range offsets[i] {
			var holder any // its first word is its type
			*(*unsafe.Pointer)(unsafe.Pointer(&holder)) = unsafe.Add(section, offset)
			t := reflect.TypeOf(holder)
			if add(t); t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
				add(t.Elem())
			}
		}
	}
	return types
})

// findType returns the one type with these names, or nil.
func findType(short, name string) reflect.Type {
	differs := func(t reflect.Type) bool { return typeName(t) != name }
	found := slices.DeleteFunc(slices.Clone(programTypes()[short]), differs)
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// programReach is more than a program's code and variables take, and far less than their distance from the heap.
const programReach = 1 << 28

// inProgram reports whether p points into the program's own image and not into the heap.
func inProgram(p unsafe.Pointer) bool {
	here := uintptr(unsafe.Pointer(&watcher))
	return p != nil && max(here, uintptr(p))-min(here, uintptr(p)) < programReach
}

// numberedFunction matches the names that the compiler gives to function
// literals, generic instances, method values and what package reflect makes.
// They may stand for other code in the next program.
var numberedFunction = regexp.MustCompile(`\.func\d|\[|-fm$|^reflect\.`)

// functionName names the function to which a function value points. It is
// portable if the name is all that another program needs: a closure also holds
// variables, whose types the program does not record.
func functionName(function unsafe.Pointer) (name string, portable bool) {
	name = runtime.FuncForPC(*(*uintptr)(function)).Name()
	if numberedFunction.MatchString(name) {
		return "", false
	}
	return name, true
}

// functionAlignment divides the address of every function on amd64 and arm64.
const functionAlignment = 16

// programFunctions maps names to the addresses of the functions that have them.
var programFunctions = sync.OnceValue(func() map[string][]uintptr {
	functions := map[string][]uintptr{}
	address := reflect.ValueOf(typeName).Pointer()
	for f := runtime.FuncForPC(address); f != nil; f = runtime.FuncForPC(f.Entry() - 1) {
		address = f.Entry()
	}
	for ; runtime.FuncForPC(address) != nil; address += functionAlignment {
		if f := runtime.FuncForPC(address); f.Entry() == address {
			functions[f.Name()] = append(functions[f.Name()], address)
		}
	}
	return functions
})

// findFunction returns the address of the one function with this name, or 0.
func findFunction(name string) uintptr {
	if found := programFunctions()[name]; len(found) == 1 {
		return found[0]
	}
	return 0
}
