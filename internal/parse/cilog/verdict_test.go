package cilog

import "testing"

func TestComplaint(t *testing.T) {
	const banner = "\n> shop@1.0.0 test\n> vitest run\n\n"

	for output, want := range map[string]string{
		"building\nerror: no network\n":                    "error: no network",
		banner + "the cart is empty\ngiving up\n":          "the cart is empty",
		banner + "building\nsh: 1: vitest: not found\n":    "sh: 1: vitest: not found",
		"building\nbash: line 1: tsc: command not found\n": "bash: line 1: tsc: command not found",
		"building\nzsh:1: command not found: tsc\n":        "zsh:1: command not found: tsc",
		banner: "",
	} {
		if got := Complaint(output); got != want {
			t.Errorf("Complaint(%q) = %q, want %q", output, got, want)
		}
	}
}
