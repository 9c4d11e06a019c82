package report

import (
	"strings"
	"testing"
)

func TestWrap(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"a line that fits", "twenty columns fit..", "twenty columns fit.."},
		{"no break at a hyphen", "and then try --no-fetch too", "and then try\n--no-fetch too"},
		{"under the last column", "  -C  run as if started there", "  -C  run as if\n      started there"},
		{"a long word moves left", "file     some/rather/long.go", "file\n some/rather/long.go"},
		{"a longer one stays whole", "in some/very/much/longer.go", "in\nsome/very/much/longer.go"},
		{"colour has no width", "\x1b[1mtwenty columns\x1b[m fit..", "\x1b[1mtwenty columns\x1b[m fit.."},
		{"wide characters", "税金を丸める 税金を丸める", "税金を丸める\n税金を丸める"},
		{"no runner's command", "a prompt that says ::error::x", "a prompt that says\n: :error::x"},
	} {
		if got := (Terminal{Width: 20}).Wrap(test.text); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAWrappedCommandStaysOneCommand(t *testing.T) {
	var out strings.Builder
	p := NewPrinter(&out, Terminal{Width: 32})
	p.command("read it", "provenance transcript 5fbf5ff0 --from 4")
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}

	const want = "read it  provenance transcript \\\n           5fbf5ff0 --from 4\n"
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
