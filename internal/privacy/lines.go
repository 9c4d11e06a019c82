package privacy

import (
	"context"
	"reflect"
	"strings"
	"sync"

	"provenance/internal/base/parallel"
	"provenance/internal/privacy/redact"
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

// learnFiles notes the lines that have a secret when their files are read whole.
func (g *Gate) learnFiles(ctx context.Context, versions []string) {
	var mutex sync.Mutex
	err := parallel.Each(ctx, versions, func(_ int, version string) error {
		lines := strings.Split(version, "\n")
		redacted := g.redactor.Lines(ctx, lines)

		mutex.Lock()
		defer mutex.Unlock()
		for i, line := range lines {
			// A brace inside a secret says nothing of other braces.
			if redacted[i] != line && len(wordsIn(line)) > 0 {
				g.noteSecretLine(strings.TrimSpace(line), strings.TrimSpace(redacted[i]))
			}
		}
		return nil
	})
	g.hasFailed = g.hasFailed || err != nil
}

func (g *Gate) noteSecretLine(line, redacted string) {
	// In another version, or another place, the line has another secret.
	if other, isKnown := g.secretLines[line]; isKnown && other != redacted {
		redacted = redact.UncheckedMark
	}
	g.secretLines[line] = redacted
}

// withoutSecretLines redacts those lines wherever a result repeats them, as the edit that wrote one does.
func (g *Gate) withoutSecretLines(text string) string {
	if len(g.secretLines) == 0 {
		return text
	}

	lines := strings.Split(text, "\n")
	for i, line := range lines {
		content := strings.TrimSpace(line)
		if redacted, isSecret := g.secretLines[content]; isSecret {
			lines[i] = strings.Replace(line, content, redacted, 1)
		}
	}
	return strings.Join(lines, "\n")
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
