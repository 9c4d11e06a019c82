package view

import (
	"strings"
	"testing"

	"provenance/transcript"
)

func TestAPageListsTheEditsOfACommand(t *testing.T) {
	for command, want := range map[string]string{
		"cd tax && sed -i 's/a/b/;s/c/d/' round.go": "tax/round.go",
		"echo x > a.go; git mv old.go new.go":       "a.go new.go",
		"git log > /tmp/log 2>/dev/null":            "",
		"cat a.go":                                  "",
	} {
		event := transcript.Event{Kind: transcript.Tool, EndTime: 1, Command: command, Directory: "/shop"}
		if got := strings.Join(EditedPaths(event, "/shop"), " "); got != want {
			t.Errorf("%s: edits %q, want %q", command, got, want)
		}

		if isMarked := (Reader{}).markOf(event) == MarkEdit; isMarked != (want != "") {
			t.Errorf("%s: marked as an edit: %t", command, isMarked)
		}
	}
}
