package redact

import (
	"context"
	"encoding/json"
	"iter"
	"strings"
	"testing"

	"provenance/sessionstore"
	"provenance/transcript"
)

// events is a tree of one session.
type events []transcript.Event

func (all events) Events(context.Context, string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		for _, event := range all {
			if !yield(event, nil) {
				return
			}
		}
	}
}

func (all events) learned(t *testing.T) *Redactor {
	session := sessionstore.Session{ID: "01a2ae1d-6404-76c4-9a27-6ffddc70e8a0"}
	redactor, err := redactorFor(t).Learn(t.Context(), all, []sessionstore.Session{session})
	if err != nil {
		t.Fatal(err)
	}
	return redactor
}

func TestWhichValuesAreRemovedWhereverTheyStand(t *testing.T) {
	const commit = "9fceb02d0ae598e95dc970b74767f19372d61af8"
	for _, c := range []struct {
		line, repeated string
		isSecret       bool
	}{
		{"DB_PASSWORD=hunter2", "hunter2", true},
		{"export DB_PASS='two words-77!' # old", "two words-77!", true},
		{"SESSION_SALT=plum-tree-house", "plum-tree-house", true},
		{"ADMIN_PW=marzipan", "marzipan", true},
		{"DATABASE_URL=postgres://shop:pl%40m-77@db/shop", "pl%40m-77", true},
		{"HOOK=https://chat.invalid/hooks/x7Kq9Zt2Lm4Vb8Nc", "x7Kq9Zt2Lm4Vb8Nc", true},
		{"APP_KEY=base64:x7Kq9Zt2/Lm4Vb8Nc+w==", "x7Kq9Zt2/Lm4Vb8Nc+w", true},
		{`{"SecretString": "{\"password\": \"plum&77\"}"}`, "plum%2677", true},
		{"  password: cGx1bS10cmVlLTc3", "plum-tree-77", true},
		{"DB=Host=db;Username=shop;Password=plum-77;Port=5432", "plum-77", true},
		{"TOKEN=plum-tree-77", "cGx1bS10cmVlLTc3", true},

		{"PORT=8080", "8080", false},
		{"NODE_ENV=development", "development", false},
		{"DB_PASSWORD=postgres", "postgres", false},
		{"DB_PASSWORD=password", "password", false},
		{"API_KEY=your-api-key", "your-api-key", false},
		{"AUTH_ENABLED=disabled", "disabled", false},
		{"TOKEN_TTL=3600000ms", "3600000ms", false},
		{"KEY_FILE=certs/shop-2.pem", "certs/shop-2.pem", false},
		{"PWD=/home/dev/shop2", "/home/dev/shop2", false},
		{"AUTH_URL=https://shop.invalid/login", "https://shop.invalid/login", false},
		{"MODEL=claude-sonnet-4-5-20250929", "claude-sonnet-4-5-20250929", false},
		{"APP=MyGreatShopApplication", "MyGreatShopApplication", false},
		{"SESSION=01a2ae1d-6404-76c4-9a27-6ffddc70e8a0", "01a2ae1d-6404-76c4-9a27-6ffddc70e8a0", false},
		{"commit " + commit, commit, false},
		{"token = newToken(ctx)", "newToken(ctx)", false},
	} {
		redactor := events{{Command: "cat .env; git log", Output: "DEBUG=1\n" + c.line + "\n"}}.learned(t)

		text := "I see " + c.repeated + " there"
		if got := redactor.Text(t.Context(), text); (got != text) != c.isSecret {
			t.Errorf("after %s: got %q", c.line, got)
		}
		if c.isSecret && !redactor.MayHoldValue(text) {
			t.Errorf("a title with %s would not be looked into", c.repeated)
		}
	}
}

func TestWhatRepeatsAWithheldCallIsWithheld(t *testing.T) {
	const script = `text(await tools.apply_patch("*** Begin Patch\n*** Add File: .env\n+A=plum\n*** End Patch"))`
	quoted, _ := json.Marshal(script)

	for name, tree := range map[string]events{
		"a script, before its call": {
			{CallID: "1", Input: `"run(load('plum'))"`, Output: "plum", Repeats: []string{"2"}},
			{CallID: "2", Edits: []transcript.Edit{{Path: ".env", New: "plum"}}},
		},
		"a script whose calls are not known": {{CallID: "1", Command: script}, {CallID: "2", Input: string(quoted)}},
		"a script's command": {
			{Command: `text(await tools.exec_command({cmd: "env"}))`, Output: "plum"},
		},
		"a poll, and a job's note": {
			{CallID: "1", Command: "sleep 99; cat .env"},
			{CallID: "2", Output: "plum", Repeats: []string{"1"}},
			{Kind: transcript.Note, Text: "plum", Repeats: []string{"1"}},
		},
		"a job's file": {
			{CallID: "1", Command: "env", Output: "Output is being written to: /tmp/tasks/b1.output"},
			{CallID: "2", Reads: []string{"/tmp/tasks/b1.output"}, Output: "plum"},
		},
		"a copy of a copy": {
			{Command: "sort .env > a"}, {Command: "mv a b"}, {Reads: []string{"b"}, Output: "plum"},
		},
	} {
		redactor := tree.learned(t)
		for _, event := range tree {
			if got, _ := json.Marshal(redactor.Event(t.Context(), event)); strings.Contains(string(got), "plum") {
				t.Errorf("%s: got %s", name, got)
			}
		}
	}
}

func TestAWithheldCallStillShowsItsCommit(t *testing.T) {
	got := redactorFor(t).Event(t.Context(), transcript.Event{
		Command: `C=plum; echo "A=$C" | tee .env && git commit -m "Don't paint"`,
		Output:  "A=plum\n[main 3f9c2ab] Don't paint\n 1 file changed\n",
	})

	if want := ExcludedMark + "\ngit commit '-m' 'Don'\\''t paint'"; got.Command != want {
		t.Errorf("got %q, want %q", got.Command, want)
	}
	if want := ExcludedMark + "\n[main 3f9c2ab] Don't paint\n"; got.Output != want {
		t.Errorf("got %q, want %q", got.Output, want)
	}
}

func FuzzEvent(f *testing.F) {
	f.Add("cat <<EOF | tee .env\nA=b\nEOF", "diff --git a/.env b/.env\n@@ -1 +1 @@\n+A=b\n")
	f.Add("ssh host 'git -C a diff -- .env' > x; sed -i s/a/b/ .env", "==> .env <==\n./.env-1-a\n")
	f.Add(`python -c "open('.env')"; kubectl create secret a --from-literal=a=b`, "KEY=\"a\\\"b\"\n")
	redactor := redactorFor(f)

	f.Fuzz(func(t *testing.T, command, output string) {
		tree := events{{CallID: "1", Command: command, Output: output}}
		learned, _ := redactor.Learn(t.Context(), tree, make([]sessionstore.Session, 1))
		learned.Event(t.Context(), tree[0])
	})
}
