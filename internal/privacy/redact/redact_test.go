package redact

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"provenance/internal/testenv"
	"provenance/transcript"
)

func redactorFor(t testing.TB, exclude ...string) *Redactor {
	t.Helper()
	redactor, err := New(exclude)
	if err != nil {
		t.Fatal(err)
	}
	return redactor
}

func TestSecretsGoWhereverTheyStand(t *testing.T) {
	redactor := redactorFor(t)
	filler := strings.Repeat("the token is read from the key store\n", 40)
	surroundings := []struct{ before, after string }{
		{"", ""},
		{filler, "\n" + filler},
		{strings.Repeat("İ ", 2000), "\r\nend"}, // in small letters, this has another length
	}

	for seed := range uint64(3) {
		for _, secret := range testenv.Secrets(seed) {
			for _, around := range surroundings {
				got := redactor.Text(t.Context(), around.before+secret.Text+around.after)
				keepsTheRest := strings.HasPrefix(got, around.before) && strings.HasSuffix(got, around.after)
				if strings.Contains(got, secret.Value) || !keepsTheRest {
					t.Errorf("%s, seed %d: got %q", secret.Kind, seed, strings.TrimPrefix(got, around.before))
				}

				if again := redactor.Text(t.Context(), got); again != got {
					t.Errorf("%s: a second pass made %q of %q", secret.Kind, again, got)
				}
			}
		}
	}
}

func TestPasswordsInShellCommands(t *testing.T) {
	const password = "plum" + "tree77"
	for _, form := range []string{
		"DB_PASS=%s",
		"MYSQL_PWD=%s mysql",
		"mysql -uroot -p%s shop",
		"sshpass -p '%s' ssh host",
		"docker login -u dev -p %s",
		`curl -H "Cookie: session=%s; theme=dark"`,
		"<password>%s</password>",
		"main.go:3:ok\n./.env:2:COLOUR=%s\n",
	} {
		event := transcript.Event{Output: fmt.Sprintf(form, password)}
		if got := redactorFor(t).Event(t.Context(), event).Output; strings.Contains(got, password) {
			t.Errorf("got %q", got)
		}
	}
}

func TestAKeyGoesWhereverItIsCut(t *testing.T) {
	redactor := redactorFor(t)
	whole := testenv.Secrets(1)[20].Text
	lines := strings.Split(whole, "\n")
	body := lines[1 : len(lines)-1]

	for name, key := range map[string]string{
		"plain":       whole,
		"on one line": strings.Join(lines, " "),
		"escaped":     strings.Join(lines, `\n`),
		"indented":    strings.Join(lines, "\r\n"+strings.Repeat(" ", 16)),
		"encrypted":   strings.Replace(whole, "\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n", 1),
	} {
		for end := strings.Index(key, lines[1]) + 16; end < len(key); end += 29 {
			got := redactor.Text(t.Context(), "use this: "+key[:end]+"…")
			isLeft := func(line string) bool { return strings.Contains(got, line[:4]) }
			if !strings.HasPrefix(got, "use this: [REDACTED:private-key]") || slices.ContainsFunc(body, isLeft) {
				t.Fatalf("%s, cut at %d: got %q", name, end, got)
			}
		}
	}
	if got := redactor.Text(t.Context(), whole[:len(lines[0])+30]); got != "[REDACTED:private-key]" {
		t.Errorf("cut in its first line: got %q", got)
	}
}

func TestPathsIDsHashesAndCodeSurvive(t *testing.T) {
	redactor := redactorFor(t)
	for _, text := range []string{
		"[main 3f9c2ab] Rotate the API key\n 1 file changed",
		"commit 9fceb02d0ae598e95dc970b74767f19372d61af8\nAuthor: Dev <dev@example.com>",
		"Omp-Session: 01a2ae1d-6404-76c4-9a27-6ffddc70e8a0",
		"/home/dev/shop/internal/auth/token_store_v2.go:41: secret is empty",
		"ses_51d1f0a3bffeQx7LmZ0pWv7RtY toolu_01A09q90qw90lq917835lq9",
		"golang.org/x/oauth2 v0.30.0 h1:dnDm7JmhM45NNpd8FDDeLhK6FwqbOf4MLCM9zb1BOHI=",
		"GITHUB_TOKEN=$(gh auth token) https://user:${PASSWORD}@host ssh://git@host:22/shop",
		"PWD=/home/dev/shop; mysql --port=3306 -p shop && mkdir -p build/output",
		"token, err := auth.NewToken(ctx, request.AccessKey)",
	} {
		if got := redactor.Text(t.Context(), text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

// A string field that Event gains later fails this test until it is redacted.
func TestEveryFieldIsRedactedInACopy(t *testing.T) {
	secret := testenv.Secrets(1)[2]
	var event transcript.Event
	var plant func(reflect.Value)
	plant = func(value reflect.Value) {
		switch value.Kind() {
		case reflect.String:
			value.SetString(secret.Text)
		case reflect.Slice:
			value.Set(reflect.MakeSlice(value.Type(), 1, 1))
			plant(value.Index(0))
		case reflect.Struct:
			for _, field := range value.Fields() {
				plant(field)
			}
		default:
		}
	}
	plant(reflect.ValueOf(&event).Elem())
	event.Kind = transcript.Tool

	got, err := json.Marshal(redactorFor(t).Event(t.Context(), event))
	if err != nil || strings.Contains(string(got), secret.Value) {
		t.Errorf("got %s, %v", got, err)
	}
	if event.Edits[0].New != secret.Text || event.Reads[0] != secret.Text {
		t.Error("the original was changed")
	}
}

func TestInputIsDecodedAndStaysJSON(t *testing.T) {
	redactor := redactorFor(t)
	for _, secret := range testenv.Secrets(1) {
		input, _ := json.Marshal(map[string]any{"calls": []any{1.5, map[string]string{"body": "line\n" + secret.Text}}})
		got := redactor.Event(t.Context(), transcript.Event{Input: string(input)}).Input
		if strings.Contains(got, secret.Value) || !json.Valid([]byte(got)) {
			t.Errorf("%s: got %s", secret.Kind, got)
		}
	}
	got := redactor.Event(t.Context(), transcript.Event{Input: `{"user":"shop","password":"correct-h0rse"}`}).Input
	if want := `{"user":"shop","password":"[REDACTED:generic-password]"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestExcludedFiles(t *testing.T) {
	redactor := redactorFor(t, "/config/prod.yml", "private/", "!.env.example")
	for file, want := range map[string]bool{
		".env": true, "/srv/.env.local": true, `C:\shop\TLS.KEY`: true, "/home/dev/.ssh/config": true,
		"config/prod.yml": true, "x/../config/prod.yml": true, "private/notes/a.txt": true,
		".env.example": false, "prod.yml": false, "environment.go": false,
	} {
		input, _ := json.Marshal(map[string]string{"filePath": file, "pattern": "plum"})
		for _, event := range []transcript.Event{
			{Reads: []string{file}, Output: "plum"},
			{
				Edits:   []transcript.Edit{{Path: file, Old: "a plum", New: "two plums"}},
				Command: "apply_patch '-a plum\n+two plums'",
				Output:  "+plum",
			},
			{Input: string(input), Output: "1: plum"},
		} {
			event.Directory = "/home/dev/shop"
			got, _ := json.Marshal(redactor.Event(t.Context(), event))
			if strings.Contains(string(got), "plum") == want {
				t.Errorf("%s, excluded %v: got %s", file, want, got)
			}
		}
	}
	if _, err := New([]string{"secret["}); err == nil {
		t.Error("a malformed pattern was accepted")
	}
}

func TestEveryRuleCompiles(t *testing.T) {
	ids := map[string]bool{}
	for _, rules := range redactorFor(t).rules.byKeyword {
		for _, rule := range rules {
			if rule.scan != nil {
				continue
			}
			ids[rule.id] = rule.pattern().NumSubexp() >= rule.secretGroup
			if !ids[rule.id] {
				t.Errorf("%s lacks its secret's group", rule.id)
			}
		}
	}
	if len(ids) < 400 {
		t.Errorf("only %d rules", len(ids))
	}
}

func FuzzInput(f *testing.F) {
	redactor := redactorFor(f)
	for _, secret := range testenv.Secrets(1) {
		input, _ := json.Marshal(map[string]string{"token": secret.Text})
		f.Add(string(input))
	}
	f.Fuzz(func(t *testing.T, input string) {
		got := redactor.Event(t.Context(), transcript.Event{Input: input}).Input
		if got != "" && json.Valid([]byte(input)) && !json.Valid([]byte(got)) {
			t.Errorf("%q became %q", input, got)
		}
	})
}
