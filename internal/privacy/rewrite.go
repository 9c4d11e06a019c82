package privacy

import (
	"reflect"
	"slices"
	"strings"
	"time"
)

// Shortened returns a copy of a result in which cut has been applied to every string, and no list
// or map has more than items entries.
func Shortened[T any](value T, items int, cut func(string) string) T {
	return rewritten(rewriter{text: cut, limit: func(length int) int { return min(length, items) }}, value)
}

// rewriter makes deep copies, and changes them on the way.
type rewriter struct {
	// text, if set, is applied to every string.
	text func(string) string
	// limit, if set, says how many entries of a list or a map are kept.
	limit func(length int) int
	// whole, if set, may replace a struct. Unless it is done, the fields are then visited too.
	whole func(any) (replacement any, done bool)
	// skips, if set, chooses the fields that are copied as they are.
	skips func(reflect.StructField) bool
	// keepsUnexported copies the fields that cannot be visited. They are otherwise left zero.
	keepsUnexported bool
}

func rewritten[T any](r rewriter, value T) T {
	var result T
	reflect.ValueOf(&result).Elem().Set(r.copy(reflect.ValueOf(&value).Elem()))
	return result
}

// hasNoText reports whether a value is to be passed on as it is.
func hasNoText(value reflect.Value) bool {
	return value.Type() == reflect.TypeFor[time.Time]() || value.IsZero()
}

func (r rewriter) copy(from reflect.Value) reflect.Value {
	if hasNoText(from) {
		return from
	}

	to := reflect.New(from.Type()).Elem()
	switch from.Kind() {
	case reflect.String:
		if r.text == nil {
			return from
		}
		to.SetString(r.text(from.String()))
	case reflect.Interface:
		to.Set(r.copy(from.Elem()))
	case reflect.Pointer:
		to.Set(reflect.New(from.Type().Elem()))
		to.Elem().Set(r.copy(from.Elem()))
	case reflect.Slice, reflect.Array:
		if from.Kind() == reflect.Slice {
			to.Set(reflect.MakeSlice(from.Type(), r.kept(from), r.kept(from)))
		}
		for i := range to.Len() {
			to.Index(i).Set(r.copy(from.Index(i)))
		}
	case reflect.Map:
		to.Set(reflect.MakeMap(from.Type()))
		for _, key := range sortedKeys(from)[:r.kept(from)] {
			to.SetMapIndex(r.copy(key), r.copy(from.MapIndex(key)))
		}
	case reflect.Struct:
		return r.copyStruct(from, to)
	default:
		return from
	}
	return to
}

// kept returns how many entries of a list or a map go into its copy.
func (r rewriter) kept(entries reflect.Value) int {
	if r.limit == nil {
		return entries.Len()
	}
	return r.limit(entries.Len())
}

func (r rewriter) copyStruct(from, to reflect.Value) reflect.Value {
	if r.whole != nil {
		replacement, done := r.whole(from.Interface())
		from = reflect.ValueOf(replacement)
		if done {
			return from
		}
	}

	if r.keepsUnexported {
		to.Set(from)
	}
	for i := range from.NumField() {
		switch {
		case !to.Field(i).CanSet():
		case r.skips != nil && r.skips(from.Type().Field(i)):
			to.Field(i).Set(from.Field(i))
		default:
			to.Field(i).Set(r.copy(from.Field(i)))
		}
	}
	return to
}

func sortedKeys(m reflect.Value) []reflect.Value {
	return slices.SortedFunc(m.Seq(), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
}
