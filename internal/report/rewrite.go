package report

import (
	"reflect"
	"slices"
	"strings"

	"provenance/sessionstore"
)

// Shortened returns a copy of a result in which cut has been applied to every string, and no list
// or map has more than items entries.
func Shortened[T any](value T, items int, cut func(string) string) T {
	return rewriter{text: cut, items: items}.copy(reflect.ValueOf(value)).Interface().(T)
}

// rewriter makes deep copies.
type rewriter struct {
	text  func(string) string
	items int
	// whole, if set, may replace a struct. Unless it is done, the fields are then visited too.
	whole func(any) (replacement any, done bool)
}

func (r rewriter) copy(from reflect.Value) reflect.Value {
	if from.IsZero() || from.Type() == reflect.TypeFor[*sessionstore.Store]() {
		return from
	}
	to := reflect.New(from.Type()).Elem()
	switch from.Kind() {
	case reflect.String:
		to.SetString(r.text(from.String()))
	case reflect.Pointer:
		to.Set(reflect.New(from.Type().Elem()))
		to.Elem().Set(r.copy(from.Elem()))
	case reflect.Slice:
		count := min(from.Len(), r.items)
		to.Set(reflect.MakeSlice(from.Type(), count, count))
		for i := range count {
			to.Index(i).Set(r.copy(from.Index(i)))
		}
	case reflect.Map:
		to.Set(reflect.MakeMap(from.Type()))
		for _, key := range sortedKeys(from)[:min(from.Len(), r.items)] {
			to.SetMapIndex(r.copy(key), r.copy(from.MapIndex(key)))
		}
	case reflect.Struct:
		return r.copyStruct(from, to)
	default:
		return from
	}
	return to
}

// copyStruct leaves unexported fields zero.
func (r rewriter) copyStruct(from, to reflect.Value) reflect.Value {
	if r.whole != nil {
		replacement, done := r.whole(from.Interface())
		if from = reflect.ValueOf(replacement); done {
			return from
		}
	}
	for i := range from.NumField() {
		if to.Field(i).CanSet() {
			to.Field(i).Set(r.copy(from.Field(i)))
		}
	}
	return to
}

func sortedKeys(m reflect.Value) []reflect.Value {
	return slices.SortedFunc(m.Seq(), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
}
