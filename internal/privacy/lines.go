package privacy

import (
	"context"
	"reflect"
)

// withLinesJoined returns a copy of a struct in which each list of lines has been redacted as one
// text. Line by line, a key that spans several would not be recognised.
func (g *Gate) withLinesJoined(ctx context.Context, found any) any {
	holder := settableCopy(reflect.ValueOf(found))
	for _, list := range holder.Fields() {
		isList := list.CanSet() && list.Kind() == reflect.Slice && list.Len() > 1
		if !isList || !textOfLine(list.Index(0)).IsValid() {
			continue
		}
		list.Set(reflect.AppendSlice(reflect.Zero(list.Type()), list)) // the caller keeps its own

		lines := make([]string, list.Len())
		for i := range lines {
			lines[i] = textOfLine(list.Index(i)).String()
		}
		for i, line := range g.redactor.Lines(ctx, lines) {
			textOfLine(list.Index(i)).SetString(line)
		}
	}
	return holder.Interface()
}

// textOfLine returns the text of a list's item, or the zero Value if the item is no line.
func textOfLine(item reflect.Value) reflect.Value {
	if item.Kind() == reflect.Struct && field(item, "Line").CanInt() {
		item = field(item, "Text")
	}
	if item.Kind() != reflect.String {
		return reflect.Value{}
	}
	return item
}
