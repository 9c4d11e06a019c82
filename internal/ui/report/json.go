package report

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	json "github.com/go-json-experiment/json/v1"
)

// JSON writes value as one line, or indented. The text in it decodes unchanged, yet as printed it
// is as inert as [Inert] would make it.
func JSON(w io.Writer, value any, indent bool) error {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	if indent {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}

	escaped := make([]byte, 0, plain.Len())
	text := plain.String()
	for i, r := range text {
		// The encoder has escaped the controls up to the space. These others can only stand
		// inside a string, where an escape means the same.
		isUnescapedControl := r > '~' && isControl(r)
		if isUnescapedControl || (r == '#' && startsRunnerCommand(text[i:])) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}

	_, err := w.Write(escaped)
	return err
}

func startsRunnerCommand(text string) bool {
	start := text[:min(len(text), len("##teamcity["))]
	return runnerCommands.Replace(start) != start
}
