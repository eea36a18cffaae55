package temporal

import "reflect"

// NetworkOf returns a source's network. It returns nil if the source is nil or
// holds a nil pointer, as the result of a call that failed does.
func NetworkOf(source Source) *Network {
	if v := reflect.ValueOf(source); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil
	}
	return source.Temporal()
}
