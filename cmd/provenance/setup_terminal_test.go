//go:build unix

package main

import (
	"strings"
	"testing"

	"provenance/internal/testenv"
)

// A yes to the hooks must never widen what is shared.
func TestSetupAsksBeforeItSharesMore(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for the clock")
	}

	home := testenv.Isolate(t)
	testenv.Git(t, home, "init", "--bare", "origin.git")
	testenv.Git(t, home, "clone", "origin.git", "shop")
	testenv.Git(t, home, "config", "--file", "shop/.provenanceconfig", "provenance.share", "true")

	// setUp accepts the hooks. With no answer about sharing, that question must not come.
	setUp := func(answer string, flags ...string) (output string) {
		t.Helper()
		term := inTerminal(t, 200, append([]string{"-C", "shop", "setup", "--no-archive"}, flags...)...)
		term.await("even if you committed by hand")
		term.await("Install the hooks and extensions?")
		term.press("y\n")
		if answer != "" {
			term.await("Share your sessions as shown above?")
			term.press(answer + "\n")
		}

		term.await("Sharing is o")
		if code := term.exitCode(); code != 0 {
			t.Fatalf("exit code %d:\n%s", code, term.seen)
		}
		return term.seen
	}
	publishesLinks := func() bool {
		return strings.Contains(testenv.Git(t, home, "-C", "shop", "config", "--list"), "provenance.sharelinkssince=")
	}

	if setUp("n", "--local"); publishesLinks() {
		t.Fatal("a no was recorded as consent to links")
	}
	if setUp("y", "--local"); !publishesLinks() {
		t.Fatal("the consent to links was not recorded")
	}
	setUp("", "--local")

	// Sharing is on by this proposal, but without the consent to links.
	testenv.Git(t, home, "-C", "shop", "config", "--unset", "provenance.shareLinksSince")
	if output := setUp("n", "--local"); publishesLinks() || !strings.Contains(output, "not sent") {
		t.Fatalf("a no was recorded as consent to links:\n%s", output)
	}
	setUp("y", "--local")

	// So far it was accepted for this clone alone.
	setUp("n")
	setUp("y")
	setUp("")
}
