package hook

import (
	"strings"
	"testing"
)

var commandLines = map[string]commitOptions{
	"-a --amen":                  {amend: true},
	"-am --amend":                {},
	"-amx --amend":               {amend: true},
	"-Sm --amend":                {amend: true},
	"--mess --amend":             {},
	"--message=x --amend":        {amend: true},
	"--amend --no-amend":         {},
	"-m x -- --amend":            {},
	"--fixup reword:HEAD":        {reword: true},
	"--fixup=reword HEAD":        {reword: true},
	"--fixup=amend:HEAD":         {},
	"--cleanup strip --amend -m": {amend: true, cleanup: "strip"},
}

func TestParseCommitOptions(t *testing.T) {
	for line, want := range commandLines {
		want.known = true
		if got := parseCommitOptions(strings.Split(line, " ")); got != want {
			t.Errorf("git commit %s: got %+v, want %+v", line, got, want)
		}
	}
}

func FuzzParseCommitOptions(f *testing.F) {
	for line := range commandLines {
		f.Add(line)
	}
	f.Add("-m  --allow-empty-message")
	f.Add("--amend  -")
	f.Fuzz(func(t *testing.T, line string) {
		arguments := strings.Split(line, " ")
		with := parseCommitOptions(append([]string{"-m", "--amend"}, arguments...))
		if without := parseCommitOptions(arguments); with != without {
			t.Errorf("a message changed the options: got %+v, want %+v", with, without)
		}
	})
}
