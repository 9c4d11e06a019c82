package activity_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"provenance/internal/session/activity"
	"provenance/sessionstore"
	"provenance/transcript"
)

// inOrder makes events steps in /shop, a second apart. One without a Kind is a call that ended.
func inOrder(events []transcript.Event) []transcript.Event {
	steps := make([]transcript.Event, len(events))
	for i, event := range events {
		event.Kind = cmp.Or(event.Kind, transcript.Tool)
		event.Seq = int64(i + 1)
		event.Time = event.Seq * 1000
		event.EndTime = event.Time
		event.Directory = "/shop"
		steps[i] = event
	}
	return steps
}

// recorded returns what a session with the events did.
func recorded(events ...transcript.Event) *activity.Session {
	recorder := activity.NewRecorder(sessionstore.Session{ID: "s", RootID: "s"}, activity.Rules{})
	for _, event := range inOrder(events) {
		recorder.Add(event)
	}
	return recorder.Session
}

// ran is the call of a command, which "PS> " marks as PowerShell.
func ran(command, output string) transcript.Event {
	if script, isPowerShell := strings.CutPrefix(command, "PS> "); isPowerShell {
		return transcript.Event{Command: script, Shell: transcript.PowerShell, Output: output}
	}
	return transcript.Event{Command: command, Output: output}
}

func TestKindsOfCheck(t *testing.T) {
	for want, commands := range map[activity.Kind]string{
		activity.Test: `go test ./lint ¶ pytest ¶ npm t ¶ npm test -- lint ¶ pnpm run test:unit ¶ yarn vitest run ¶ node --test ¶ make ci
			make lint test ¶ ./gradlew build ¶ mvn verify ¶ cargo nextest run ¶ sh test.sh ¶ .ci/run ¶ python manage.py test
			go vet && go test ¶ xcodebuild -scheme Shop test ¶ PS> Invoke-Pester ¶ PS> .\gradlew.bat test ¶ PS> .\scripts\Run-Tests.ps1`,
		activity.Build: `go build ./test ¶ make ¶ cargo check ¶ cargo test --no-run ¶ go test -run '^$' ./... ¶ npx tsc ¶ pnpm build:test
			mvn package -DskipTests ¶ cmake --build out ¶ make lint build`,
		activity.Lint: `go vet ./test ¶ golangci-lint run ¶ npm run test:lint ¶ make check ¶ ruff check tests ¶ pnpm eslint test ¶ pre-commit run
			pnpm exec ultracite check ¶ pnpm ultracite check ¶ cargo fmt --check ¶ scripts/lint.sh ¶ mypy .`,
	} {
		for command := range strings.FieldsFuncSeq(commands, func(r rune) bool { return r == '¶' || r == '\n' }) {
			checks := recorded(ran(strings.TrimSpace(command), "")).Checks
			if len(checks) != 1 || checks[0].Kind() != want {
				t.Errorf("%s: got %+v, want a %s", strings.TrimSpace(command), checks, want)
			}
		}
	}
}

func TestChecksOfACall(t *testing.T) {
	const passed = "ok  \tshop/tax\t0.1s\n"

	for _, c := range []struct{ command, output, want string }{
		{"cd api\nset -o pipefail\nenv A=1 timeout 9 go test \"$DIR\" 2>&1 | tail", "", `test passed: go test "$DIR"`},
		{"make fmt lint && make test", "", "test passed: make test; make fmt lint"},
		{"make check", passed, "test passed: make check"},
		{"make lint && echo OK", "OK\n", "lint passed: make lint"},
		{"go test -run Typo", "ok  \tshop\t0.1s [no tests to run]\n", "build passed: go test -run Typo"},
		{"go test >/dev/null; golangci-lint run", "0 issues.\n", "test unknown: go test; golangci-lint run"},
		{"go test; golangci-lint run", passed + "0 issues.\n", "test passed: go test; golangci-lint run"},
		{"flutter test | tail", "00:02 +12: All tests passed!", "test passed: flutter test"},
		{"go vet | head", "vet.exe: tax\\round.go:9:2: undefined: rate", "lint failed: go vet"},

		{"PS> cd web; node --test 2>&1 | Select-Object -Last 8", "ℹ pass 5\r\nℹ fail 0\r\n", "test passed: node --test"},
		{"PS> go test ./... | Select-Object -First 1", passed, "test unknown: go test ./..."},
		{"PS> Invoke-Pester", "", "test unknown: Invoke-Pester"},
		{"PS> Invoke-Pester", "Tests Passed: 9, Failed: 0, Skipped: 0", "test passed: Invoke-Pester"},
		{"pwsh -c 'Invoke-Pester'", "Tests Passed: 8, Failed: 1, Skipped: 0", "test failed: Invoke-Pester"},

		{"PS> $body = @'\nIt's `npm test`\n'@\ngh issue create --body $body", "", ""},
		{"PS> Get-ChildItem | Where-Object { Test-Path $_ }", "", ""},
		{"ls check; git status; npm install", "", ""},
		{"cd api && ./do gate", "", "other: ./do gate"},
	} {
		session := recorded(ran(c.command, c.output))

		var got []string
		for _, check := range session.Checks {
			got = append(got, fmt.Sprintf("%s %s: %s", check.Kind(), check.Outcome, check.Label()))
		}
		for _, other := range session.Others {
			got = append(got, "other: "+other.Label)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q: got %q, want %q", c.command, got, c.want)
		}
	}
}

func TestEditsOfACommand(t *testing.T) {
	for command, want := range map[string]string{
		`sed -i -Ee 's/(old)_name/\1_$1/' a.py`:                            `a.py "(old)_name" "${1}_$$1"`,
		`sed -i 's/a\(b\)/[&]/' 'my a.py'`:                                 `my a.py "a(b)" "[${0}]"`,
		`sed -i --expression=s/a+/b/ a.py`:                                 `a.py "a\\+" "b"`,
		`for f in a.py b.py; do sed -i s/a/b/ "$f"; done`:                  `a.py "a" "b"; b.py "a" "b"`,
		`perl -pi -e 's/(a)/$1 && $& \$x/' a.py`:                           `a.py "(a)" "${1} && ${0} $$x"`,
		`PS> Set-Content src\a.py 'x = 1'`:                                 `src/a.py "" "x = 1\n"`,
		`PS> (gc a.py) -replace '(a)', '$1\' | Out-File a.py`:              `a.py "(a)" "${1}\\"`,
		`PS> gc a.py | % { $_ -replace 'a','b' } | Set-Content a.py`:       `a.py "a" "b"`,
		`PS> $c = (gc a.py -Raw).Replace('f(', 'g('); Set-Content a.py $c`: `a.py "f\\(" "g("`,

		`mv a.go b.go`:                             `a.go → b.go`,
		`cd src && git mv old new`:                 `src/old → src/new`,
		`git -C src mv -f old/ new/`:               `src/old → src/new`,
		`mv old lib/`:                              `old → lib/old`,
		`mv a b lib`:                               `a → lib/a; b → lib/b`,
		`mv -t lib a`:                              `a → lib/a`,
		`mv src/deep/old src`:                      `src/deep/old → src/old`,
		`mkdir -p lib/base && git mv old lib/base`: `old → lib/base/old`,
		`mv -T a.d b`:                              `a.d → b`,
		`git mv -n a b`:                            ``,
		`PS> Move-Item -Path src\old -Destination lib\new`: `src/old → lib/new`,
		`PS> New-Item -ItemType Directory lib; mv old lib`: `old → lib/old`,
		`PS> Rename-Item src\old new`:                      `src/old → src/new`,
	} {
		var got []string
		for _, edit := range recorded(ran(command, "")).Edits {
			if edit.Op == transcript.Rename {
				got = append(got, edit.Path+" → "+edit.To)
			} else {
				got = append(got, fmt.Sprintf("%s %q %q", edit.Path, edit.Old, edit.New))
			}
		}

		if got := strings.ReplaceAll(strings.Join(got, "; "), "/shop/", ""); got != want {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}

func TestSubjectsOfACommitCall(t *testing.T) {
	for _, command := range []string{
		"git commit -am 'Add prices' -m More",
		"git commit -m \"$(cat <<'EOF'\nAdd prices\n\nMore\nEOF\n)\"",
		"echo 'Add prices' > message; git commit -F message; rm message",
		"PS> git add -A\r\ngit commit -q -m @'\r\nAdd prices\r\n\r\nThe till's (new).\r\n'@\r\ngit log -1",
		"PS> $message = \"Add prices`n`nMore\"; git commit -m $message",
		"PS> @\"\nAdd prices\n\"@ | git commit -F -",
	} {
		commits := recorded(ran(command, "")).Commits
		if len(commits) != 1 || fmt.Sprint(commits[0].Subjects) != "[Add prices]" {
			t.Errorf("%q: got %+v", command, commits)
		}
	}
}

func TestACallThatIsNotUnderstoodIsWarnedOfOnce(t *testing.T) {
	unknown := transcript.Event{Tool: "rewrite", Unknown: true}
	if warnings := recorded(unknown, unknown).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "rewrite") {
		t.Errorf("got %q", warnings)
	}
}

func TestASideCallCountsForItsOwnModel(t *testing.T) {
	session := recorded(
		transcript.Event{Kind: transcript.Reply, Model: "large", Usage: transcript.Usage{Input: 100}},
		transcript.Event{Kind: transcript.Note, Model: "small", Usage: transcript.Usage{Input: 7}},
	)

	usage := map[string]transcript.Usage{}
	session.AddUsageByModel(usage, 2)
	turn := session.TurnAt(2)
	if usage["large"].Input != 100 || usage["small"].Input != 7 || turn.Model != "large" || turn.Spent.Input != 107 {
		t.Errorf("got %+v, and the turn %+v", usage, turn)
	}
}
