package patch

import (
	"slices"
	"strings"
	"testing"

	"provenance/transcript"
)

const sample = `apply_patch <<'PATCH'
*** Begin Patch
*** Add File: new file.go
+package tax
*** Update File: round.go
@@ func Round
 a

-b
+c
@@
+d
*** End of File
*** Update File: old.go
*** Move to: moved.go
@@
-e
*** Delete File: gone.go
*** End Patch
PATCH
-not a removed line`

func TestEdits(t *testing.T) {
	want := []transcript.Edit{
		{Path: "new file.go", New: "package tax\n"},
		{Path: "round.go", Old: "a\n\nb\n", New: "a\n\nc\n"},
		{Path: "round.go", New: "d\n"},
		{Path: "old.go"},
		{Path: "moved.go", Old: "e\n"},
		{Path: "gone.go"},
	}
	if got := Edits(sample); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for i, got := range Edits(strings.ReplaceAll(sample, "\n", "\r\n")) {
		if got.Path != want[i].Path || strings.ReplaceAll(got.New, "\r", "") != want[i].New {
			t.Errorf("with CRLF: got %q, want %q", got, want[i])
		}
	}
}

func FuzzEdits(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		for _, edit := range Edits(text) {
			if edit.Path == "" || !strings.Contains(text, edit.Path) {
				t.Errorf("%q has a path that the patch does not name", edit)
			}
		}
	})
}
