package prompt

import (
	"strings"
	"testing"
)

func TestWhatAPromptSays(t *testing.T) {
	for text, want := range map[string]string{
		"yes": "answer", "1": "answer", "do 1,2 and 5": "answer", "Option B, please.": "answer",
		"ok, go ahead 👍": "answer",
		"commit this":    "chore", "Looks good, commit and push": "chore", "open a PR": "chore",
		"Implement the plan.": "none", "implement the plan for refunds": "request",
		"/review":          "command",
		"/review the cart": "request", "fix the tests": "request",
		"commit the rounding fix": "request", "/etc/hosts": "request",
		"修复购物车": "request",
	} {
		got := map[string]bool{
			"answer": IsAnswer(text), "chore": IsChore(text),
			"command": IsBareCommand(text), "request": SaysWhatIsWanted(text),
		}
		for kind, is := range got {
			if is != (kind == want) {
				t.Errorf("%q: got %v, want %s", text, got, want)
			}
		}
	}
}

func TestTitle(t *testing.T) {
	for want, prompts := range map[string][]string{
		"Count in cents":             {"Implement the following plan:\n\n# Plan: Count in cents"},
		"Fix this: the total is off": {"Fix this:\n\nthe total is off"},
		"#12 is still broken":        {"#12 is still broken"},
		"Why is the total off?":      {"hi", "/debug", "Why is the total off?", "Fix the cart."},
		"/review":                    {"/review", "yes", "1", "commit", "Too late to count."},
	} {
		var title Title
		for _, text := range prompts {
			title.Offer(text)
		}
		if title.String() != want {
			t.Errorf("%q: got %q", prompts, title.String())
		}
	}
}

func TestALongTitleIsCutBetweenWords(t *testing.T) {
	for title, want := range map[string]string{
		"\n first line \r\nsecond":                         "first line",
		"use the key " + strings.Repeat("k", 200) + " now": "use the key…",
		strings.Repeat("語", 200):                           strings.Repeat("語", maxTitleRunes) + "…",
	} {
		if got := Shorten(title); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
