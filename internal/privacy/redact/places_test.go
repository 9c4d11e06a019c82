package redact

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"provenance/transcript"
)

// The table in internal/ui/server takes the commonest places through every way out. These are rarer ones.

const (
	planted = "Zq7Lm2Xv9Kp4Rt8Wn3Yc6Hd1"
	// colour is a setting that no rule knows by its name.
	colour = "COLOUR=§\n"
)

// place is one or more commands, each followed by its output. The planted value stands for each "§".
type place []string

// shown returns all that is left of a place, and of a reply after it.
func (p place) shown(t *testing.T, reply string) string {
	var tree events
	for i := 0; i < len(p); i += 2 {
		tree = append(tree, transcript.Event{
			Seq: int64(i + 1), CallID: strconv.Itoa(i), Directory: "/home/dev/shop",
			Command: strings.ReplaceAll(p[i], "§", planted),
			Output:  strings.ReplaceAll(p[i+1], "§", planted),
		})
	}
	tree = append(tree, transcript.Event{Seq: int64(len(p) + 1), Text: reply})

	redactor := tree.learned(t)
	for i, event := range tree {
		tree[i] = redactor.Event(t.Context(), event)
	}
	text, err := json.Marshal(tree)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestASecretIsKnownByItsPlace(t *testing.T) {
	for _, p := range []place{
		// Odd ways to name or read an excluded file.
		{`cat .e"n"v`, colour},
		{"cat .{env,gitignore}", colour},
		{"cat -- $PWD/.env", colour},
		{"pushd ~/.kube; cat config", colour},
		{"cd ~/.ssh; cat *", "§\n"},
		{"exec 3<.env; cat <&3", colour},
		{`show() { cat "$1"; }; show .env`, colour},
		{"tar -xOf backup.tar .env", colour},
		{"zcat secrets.yml.gz", colour},
		{"aws s3 cp s3://shop/.env -", colour},
		{"cat ~/.zsh_history", "export " + colour},
		{"cat prod.env.local", colour},

		// Output that names it.
		{"git diff", "diff --cc .env\n--- a/.env\n+++ b/.env\n@@@ -1,1 -1,1 +1,5 @@@\n +" + colour},
		{"git diff", "diff --git \"a/my app/.env\" \"b/my app/.env\"\n@@ -1 +1 @@\n+" + colour},
		{"diff -rc a b", "diff -rc a/.env b/.env\n*** a/.env\n--- b/.env\n***************\n--- 1 ----\n! " + colour},
		{"./show-all", "# .env\n# How to paint\nPORT=1\n\n" + colour},
		{"findstr /s COLOUR *", `api\.env:` + colour},
		{`for f in *; do echo "File: $f"; cat $f; done`, "File: prod.env\n" + colour},

		// Copies.
		{"docker cp web:/app/.env /tmp/x", "", "cat /tmp/x", colour},
		{"ln -s .env link", "", "cat link", colour},
		{"cp ~/.aws/credentials /tmp/", "", "cat /tmp/credentials", colour},
		{"sort -o /tmp/sorted .env", "", "cat /tmp/sorted", colour},
		{"gpg --output plain -d paint.gpg", "", "cat plain", colour},
		{"env > /tmp/all.txt", "", "grep COL /tmp/all.txt", colour},

		// Odd ways to write one.
		{"{ echo A=1; echo COLOUR=§; } > .env", ""},
		{"exec 3>.env; echo COLOUR=§ >&3", ""},
		{"sh -c 'echo COLOUR=$1 > .env' _ §", ""},
		{"sd red § .env", ""},

		// Commands for secrets.
		{"busybox env", colour},
		{"sops exec-env paint.yml env", colour},
		{"kubectl set env deploy/shop --list", colour},
		{"head -c 18 /dev/urandom | base64", "§\n"},
		{"vault write secret/paint colour=§", ""},
		{"eb setenv COLOUR=§", ""},
		{"echo me:§ | chpasswd", ""},
	} {
		if got := p.shown(t, "It is "+planted); strings.Contains(got, planted) {
			t.Errorf("%q: got %s", p, got)
		}
	}
}

func TestASecretIsKnownByWhatStandsBesideIt(t *testing.T) {
	for _, p := range []place{
		{"kubectl get pod shop -o yaml", "    env:\n    - name: DB_PASSWORD\n      value: §\n"},
		{"git diff", "+        - name: API_KEY\n+          value: \"§\"\n"},
		{"cat task.json", "[{\n  \"name\": \"SESSION_SECRET\",\n  \"value\": \"§\"\n}]"},
		{"git remote -v", "origin https://§@git.invalid/shop (fetch)\n"},
		{"redis-cli -h cache -a § ping", ""},
	} {
		if got := p.shown(t, ""); strings.Contains(got, planted) {
			t.Errorf("%q: got %s", p, got)
		}
	}
}

func TestAnOrdinaryPlaceKeepsItsOutput(t *testing.T) {
	for _, p := range []place{
		{"wc -l .env", "§"},
		{"git rm --cached .env", "§"},
		{"cat docs/env.md src/environment.ts tokens.json", "§"},
		{"cat ~/.ssh/id_rsa.pub", "§"},
		{"go env GOPATH; conda env list", "§"},
		{"go build -o shop .", "", "./shop", "§"},
		{"cp notes.txt /tmp/", "", "cat /tmp/notes.txt", "§"},
		{"head -c 99 /dev/urandom > fixture; make", "§"},
		{"echo ${#API_TOKEN} ${API_TOKEN:+set}", "§"},
		{"git checkout -b fix/read-token", "§"},
		{"gh secret list; vault status; terraform output url", "§"},
		{"kubectl get pod shop -o yaml", "    - name: TOKEN_FILE\n      value: §\n"},
		{"./show-all", "# .env\nPORT=1\n# run.sh\n" + colour},
		{"gh pr view --comments", "File: .env.example:7\nBody: §\n"},
		{"stat .env; make", "  File: .env\n§\n"},
	} {
		if got := p.shown(t, ""); !strings.Contains(got, planted) {
			t.Errorf("%q: got %s", p, got)
		}
	}
}
