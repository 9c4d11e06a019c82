package privacy

import "reflect"

// This file looks into results whose types are not known.

// field returns an exported field of a struct, its own or promoted, or the zero Value.
func field(holder reflect.Value, name string) reflect.Value {
	description, found := holder.Type().FieldByName(name)
	if !found {
		return reflect.Value{}
	}
	value, _ := holder.FieldByIndexErr(description.Index) // behind a nil pointer there is none
	return value
}

func stringField(holder reflect.Value, name string) string {
	if value := field(holder, name); value.Kind() == reflect.String {
		return value.String()
	}
	return ""
}

func settableCopy(value reflect.Value) reflect.Value {
	result := reflect.New(value.Type()).Elem()
	result.Set(value)
	return result
}

// findAll returns the structs of one type that a value holds, at any depth.
func findAll[T any](value reflect.Value) []T {
	var all []T
	eachStruct(value, func(found reflect.Value) {
		if wanted, ok := reflect.TypeAssert[T](found); ok {
			all = append(all, wanted)
		}
	})
	return all
}

// eachStruct visits the structs in a value, the outer ones first.
func eachStruct(value reflect.Value, visit func(reflect.Value)) {
	if !value.CanInterface() || hasNoText(value) {
		return
	}

	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		eachStruct(value.Elem(), visit)
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, item := range value.Seq2() {
			eachStruct(item, visit)
		}
	case reflect.Struct:
		visit(value)
		for _, field := range value.Fields() {
			eachStruct(field, visit)
		}
	default:
	}
}
