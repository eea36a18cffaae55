// Package settings writes out the options that differ from their defaults.
package settings

import (
	"fmt"
	"reflect"
	"strings"
)

// mostItems is the length of the longest list that is written out in full.
const mostItems = 8

// Of describes the exported fields of an options struct that are not zero, as in
// "Bin 1h" and "Undirected". A field with the tag `setting:"-"` is left out, as
// suits one that cannot change the result.
func Of(options any) (list []string) {
	v := reflect.Indirect(reflect.ValueOf(options))
	if v.Kind() != reflect.Struct {
		return nil
	}
	for field, value := range v.Fields() {
		if !field.IsExported() || value.IsZero() || field.Tag.Get("setting") == "-" {
			continue
		}
		if field.Anonymous {
			list = append(list, Of(value.Interface())...)
		} else {
			list = append(list, strings.TrimSpace(field.Name+" "+describe(value)))
		}
	}
	return list
}

// describe writes a value. It is empty where the field's name says all that can
// be said, as for true or a function.
func describe(v reflect.Value) string {
	if named, ok := v.Interface().(fmt.Stringer); ok {
		return named.String()
	}
	switch v.Kind() {
	case reflect.Bool, reflect.Func, reflect.Chan, reflect.Map, reflect.Invalid:
		return ""
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return ""
		}
		return describe(v.Elem())
	case reflect.Struct:
		return "(" + strings.Join(Of(v.Interface()), ", ") + ")"
	case reflect.Slice, reflect.Array:
		if v.Len() > mostItems {
			return fmt.Sprintf("(%d given)", v.Len())
		}
		items := make([]string, v.Len())
		for i := range items {
			items[i] = describe(v.Index(i))
		}
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(v.Interface())
}
