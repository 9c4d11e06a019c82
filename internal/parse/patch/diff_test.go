package patch

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"provenance/internal/testenv"
)

func TestDiff(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"", "", ""},
		{"a\nb\nc\n", "a\nB\nc\nd\n", " a\n-b\n+B\n c\n+d\n"},
		{"a\nb\n", "c\nd\n", "-a\n-b\n+c\n+d\n"},
		{"a", "a\n", "-a+a\n"},
	} {
		var got strings.Builder
		for _, line := range Diff(c.before, c.after) {
			got.WriteString(string(line.Op) + line.Text)
		}
		if got.String() != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, &got, c.want)
		}
	}
}

func TestADiffHasBothTextsWhole(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([abc]?\n){0,12}a?`)
		before, after := text.Draw(t, "before"), text.Draw(t, "after")

		if old, now := Sides(Diff(before, after)); old != before || now != after {
			t.Fatalf("got %q and %q", old, now)
		}
	})
}
