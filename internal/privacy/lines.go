package privacy

import (
	"context"
	"reflect"
	"slices"

	"provenance/internal/privacy/redact"
	"provenance/resolver"
)

// withLinesJoined returns a copy of a struct in which each list of lines has been redacted as one
// text. Line by line, a key that spans several would not be recognised.
func (g *Gate) withLinesJoined(ctx context.Context, found any) any {
	if file, isDiff := found.(resolver.DiffFile); isDiff {
		return g.withVersionsJoined(ctx, file)
	}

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

// withVersionsJoined redacts each version of a file by itself. In a diff, the old value stands between a name and its new one.
func (g *Gate) withVersionsJoined(ctx context.Context, file resolver.DiffFile) resolver.DiffFile {
	original := file.Lines
	file.Lines = slices.Clone(original)

	for _, side := range []resolver.Side{resolver.Added, resolver.Removed} {
		var places []int
		var texts []string
		for i, line := range original {
			if line.Side == side || line.Side == resolver.Context {
				places, texts = append(places, i), append(texts, line.Text)
			}
		}

		for i, text := range g.redactor.Excerpt(ctx, file.File, texts) {
			switch line := &file.Lines[places[i]]; {
			case line.Text == texts[i]:
				line.Text = text
			case text != texts[i] && text != line.Text: // each version has another secret in this line
				line.Text = redact.UncheckedMark
			}
		}
	}
	return file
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
