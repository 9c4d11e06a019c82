package privacy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"provenance/internal/privacy"
	"provenance/internal/session/search"
	"provenance/internal/testenv"
	"provenance/internal/testenv/sessiontest"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// No rule knows these by their looks. The root reads the first from an excluded file, and its subagent the second.
const rootsSecret, childsSecret = "plum-77-tart", "quince-31-jam"

func ran(command, output string) transcript.Event {
	return transcript.Event{Kind: transcript.Tool, Time: 1000, EndTime: 1001, Command: command, Output: output, Directory: "/shop"}
}

func treeWithSecrets() []sessiontest.Session {
	return []sessiontest.Session{
		root(
			ran("cat .env", "DOOR=open sesame\nDB_PASS="+rootsSecret+"\n"),
			transcript.Event{Kind: transcript.Reply, Time: 2000, Text: "I tried " + rootsSecret + " on the ledger"},
		),
		{ID: childID, ParentID: plantedID, Events: []transcript.Event{ran("cat .netrc", "API_TOKEN="+childsSecret)}},
	}
}

func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Each case is a rule of docs/internals/redaction.md, as the gate applies it to a result.
func TestWhatTheGateTakesOut(t *testing.T) {
	step := func(seq int64) resolver.Step { return resolver.Step{SessionID: plantedID, Seq: seq} }
	asked := func(text string) any { return resolver.Prompt{Step: step(2), Text: text} }
	event := func(event transcript.Event) any { return []any{planted, event} }
	blame := func(file string, texts ...string) any {
		blame := resolver.Blame{File: file}
		for i, text := range texts {
			blame.Lines = append(blame.Lines, resolver.BlamedLine{Line: i + 1, Text: text, SHA: "3f9c2ab"})
		}
		return blame
	}

	token := "ghp_" + strings.Repeat("aB3dE5gH7jK9", 3)
	const environment = "HOME=/home/dev\nPATH=/usr/bin:/bin\nSHELL=/bin/sh\nLANG=C\nUSER=dev\nTERM=xterm\nPWD=/shop\nSHLVL=1\nFLAVOUR=marzipan\n"
	kubernetes := transcript.Event{Kind: transcript.Tool, Command: "kubectl get secret db -o yaml", Output: "flavour: marzipan"}

	for rule, c := range map[string]struct {
		result      any
		goes, stays string
	}{
		"a secret goes for how it looks":                 {"use " + token + " today", token, "today"},
		"also in the key of a map":                       {map[string]string{token: "today"}, token, "today"},
		"also if a control character parts it":           {token[:20] + "\x00" + token[20:] + " today", token[20:], "today"},
		"a password goes if its name is on another line": {blame("users.csv", "user,password,role", "ana,Winter2031x,admin"), "Winter2031x", "admin"},
		"a value from an excluded file goes anywhere":    {asked("try " + rootsSecret + " today"), rootsSecret, "today"},
		"also one that only a subagent read":             {asked("try " + childsSecret + " today"), childsSecret, "today"},
		"also in a title":                                {sessionstore.Session{ID: plantedID, Title: "Try " + rootsSecret + " today"}, rootsSecret, "today"},
		"the lines of an excluded file go":               {blame(".env", "FLAVOUR=marzipan"), "marzipan", "3f9c2ab"},
		"also in the diff that renames it":               {resolver.DiffFile{File: "shop.conf", From: ".env", Lines: []resolver.DiffLine{{Text: "FLAVOUR=marzipan"}}}, "marzipan", "shop.conf"},
		"those of another file stay":                     {blame("shop.conf", "FLAVOUR=marzipan"), "REDACTED", "marzipan"},
		"a piece of a withheld output goes":              {resolver.Check{Step: step(1), Command: "cat .env", Summary: "open sesame"}, "sesame", "cat .env"},
		"so does a quote of it":                          {resolver.Quote{SessionID: plantedID, Seq: 1, Text: "DOOR=open …"}, "DOOR", plantedID},
		"a call that reads an excluded file is withheld": {event(ran("head -1 .env | tr a-z A-Z", "MARZIPAN")), "MARZIPAN", "head -1"},
		"one that only names it is not":                  {event(ran("ls -l .env", "12 bytes")), "REDACTED", "12 bytes"},
		"a dump of the environment goes":                 {event(ran("./report", environment)), "marzipan", "./report"},
		"so does what a command for secrets prints":      {event(kubernetes), "marzipan", "kubectl get"},
	} {
		gate, _ := newGate(t, treeWithSecrets()...)
		if got := asJSON(privacy.Redacted(t.Context(), gate, c.result)); strings.Contains(got, c.goes) || !strings.Contains(got, c.stays) {
			t.Errorf("%s: want %q and not %q in %s", rule, c.stays, c.goes, got)
		}
	}
}

func TestTextThatCannotBeCheckedDoesNotPass(t *testing.T) {
	result := resolver.Prompt{Step: resolver.Step{SessionID: plantedID, Seq: 2}, Text: "try " + rootsSecret}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()

	gate, _ := newGate(t, treeWithSecrets()...)
	if got := privacy.Redacted(cancelled, gate, result); !strings.Contains(got.Text, "unchecked") {
		t.Errorf("after the time limit: got %q", got.Text)
	}
	// The tree was not learned, and a later request with more time must not take it to be free of secrets.
	if got := privacy.Redacted(t.Context(), gate, "try "+rootsSecret); strings.Contains(got, rootsSecret) {
		t.Errorf("after a tree could not be learned: got %q", got)
	}
}

func TestASearchCannotConfirmASecret(t *testing.T) {
	gate, store := newGate(t, treeWithSecrets()...)
	index := &search.Index{Store: store}
	defer index.Close()

	for text, want := range map[string]int{"ledger": 1, rootsSecret: 0, childsSecret: 0, "open sesame": 0} {
		found, err := gate.Search(t.Context(), index, search.Query{Text: text})
		if err != nil || len(found.Hits) != want {
			t.Errorf("%s: got %+v and %v, want %d hits", text, found.Hits, err, want)
		}
	}
}

// nested puts a text somewhere in a result of a type that the gate has never heard of.
func nested(t *rapid.T, text string) any {
	var value any = text
	for _, layer := range rapid.SliceOfN(rapid.IntRange(0, 5), 0, 4).Draw(t, "layers") {
		inner := value
		value = []any{
			[]any{"before", inner}, [1]any{inner}, map[string]any{"key": inner}, &inner,
			struct{ New any }{inner}, struct{ Name, File any }{inner, "tax.go"},
		}[layer]
	}
	return value
}

func TestNoSecretPassesInAResultOfAnyShape(t *testing.T) {
	gate, _ := newGate(t, treeWithSecrets()...)
	secrets := append(testenv.Secrets(1), testenv.Secret{Kind: "learned", Value: childsSecret, Text: childsSecret})

	testenv.Property(t, func(t *rapid.T) {
		secret := rapid.SampledFrom(secrets).Draw(t, "secret")
		result := []any{nested(t, fmt.Sprintf("the ledger\n%s\n", secret.Text)), planted}
		original := asJSON(result)

		got := asJSON(privacy.Redacted(t.Context(), gate, result))
		if strings.Contains(got, secret.Value) {
			t.Fatalf("the secret must go: %s", got)
		}
		if !strings.Contains(got, "the ledger") {
			t.Fatalf("the text beside it must stay: %s", got)
		}
		if asJSON(result) != original {
			t.Fatalf("the caller's result must stay as it was: %s", asJSON(result))
		}
	})
}
