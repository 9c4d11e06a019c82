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
		{Path: "new file.go", Op: transcript.Write, New: "package tax\n"},
		{Path: "round.go", Op: transcript.Replace, Old: "a\n\nb\n", New: "a\n\nc\n"},
		{Path: "round.go", Op: transcript.Replace, New: "d\n"},
		{Path: "old.go", Op: transcript.Rename, To: "moved.go"},
		{Path: "moved.go", Op: transcript.Replace, Old: "e\n"},
		{Path: "gone.go", Op: transcript.Delete},
	}
	if got := Edits(sample); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for i, got := range Edits(strings.ReplaceAll(sample, "\n", "\r\n")) {
		if got.Path != want[i].Path || strings.ReplaceAll(got.New, "\r", "") != want[i].New {
			t.Errorf("with CRLF: got %+v, want %+v", got, want[i])
		}
	}
}

func TestUnified(t *testing.T) {
	const diff = "diff --git a/a.sql b/a.sql\n--- a/a.sql\n+++ b/a.sql\n@@ -3,2 +4,2 @@\n" +
		"--- an old comment\n+-- a new one\n same\n" +
		"diff --git a/b b/b\n--- /dev/null\n+++ b/b\t2026-01-01\n@@ -0,0 +1 @@\n+new\n" +
		"--- a/c\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n"
	want := []transcript.Edit{
		{Path: "a.sql", Op: transcript.Replace, Old: "-- an old comment\nsame\n", New: "-- a new one\nsame\n", Line: 4},
		{Path: "b", Op: transcript.Write, New: "new\n"},
		{Path: "c", Op: transcript.Delete},
	}
	if got := Unified(diff); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzEdits(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		for _, edit := range Edits(text) {
			if edit.Path == "" || !strings.Contains(text, edit.Path) {
				t.Errorf("%+v has a path that the patch does not name", edit)
			}
		}
	})
}
