package activity

import (
	"strings"
	"testing"

	"provenance/transcript"
)

func TestWhichCommandsAreChecks(t *testing.T) {
	rules := Rules{Checks: []string{"./tools/gate --all", "bin/smoke"}}
	for want, commands := range map[bool]string{
		true: `go test ./tax/ ¶ cd web && npm run test:unit 2>&1 | tail ¶ CI=1 timeout 60 python3 -m pytest -x ¶ sh test.sh ¶ ./run-tests.sh
			make ¶ make -j4 -C api check ¶ cargo +nightly clippy ¶ npx tsc --noEmit ¶ node --test ¶ bash -lc 'go vet ./...' ¶ bash .ci/run
			uv run --extra dev pytest ¶ ./gradlew :app:integrationTest ¶ if go build; then echo ok; fi ¶ mise run fmt && mise run test:ci
			mise lint ¶ just check ¶ task test ¶ pnpm --filter web type-check ¶ pnpm -r exec tsc ¶ yarn workspace api test ¶ yarn vitest run
			npx turbo run build ¶ npx nx run-many -t test ¶ pnpm nx run web:test ¶ bun test ¶ poetry run mypy . ¶ tox -e py312 ¶ nox
			./mvnw -pl core verify ¶ mvn clean install ¶ bazel test //... ¶ scripts/test ¶ .venv/bin/pytest ¶ python manage.py test
			GO=go; $GO test ¶ ruff check ¶ cmake --build out ¶ pre-commit run -a ¶ cd x && tools/gate --all -v ¶ /shop/bin/smoke`,
		false: `ls test ¶ cat test.sh ¶ test -f x ¶ git commit -m 'x; go test passes' ¶ grep -rn pytest . ¶ npm install ¶ npm ci
			go get example.com/test ¶ make clean ¶ make clean-test ¶ make -n test ¶ pip install pytest ¶ echo 'unclosed ¶ npm install jest
			flock test.sh git add x ¶ golangci-lint version ¶ pytest --help ¶ mise run fmt ¶ npm run dev -- test ¶ pnpm --filter test start
			ruff format ¶ which pytest ¶ command -v tsc ¶ go run ./test ¶ tools/gate ¶ /tmp/test-binary ¶ pnpm add -D vitest ¶ playwright install`,
	} {
		for command := range strings.FieldsFuncSeq(commands, func(r rune) bool { return r == '¶' || r == '\n' }) {
			if rules.IsCheck(command) != want {
				t.Errorf("IsCheck(%q) = %v", strings.TrimSpace(command), !want)
			}
		}
	}

	if rules.IsCheck("cat > notes <<EOF\ngo test ./...\nEOF") {
		t.Error("a here-document's text was taken for a command")
	}
}

func TestOutcomes(t *testing.T) {
	const ok, failing = "ok  \tshop/tax\t0.1s\n", "--- FAIL: TestRounding (0.00s)\n    round_test.go:9: got 4.19, want 4.20\nFAIL\n"

	for _, c := range []struct {
		command, output string
		exitCode        int
		want            Outcome
	}{
		{"go test", "", 0, Passed},
		{"go test -v", "error: expected, and handled\n" + ok, 0, Passed},
		{"set -o pipefail; make | tail", "", 0, Passed},
		{"make test", "something went wrong", 2, Failed},
		{"go test", failing + ok, 0, Unknown},

		// The exit code is hidden.
		{"go test | tail", failing, 0, Failed},
		{"go test | tail", ok, 0, Passed},
		{"go test | tail", "", 0, Unknown},
		{"go test || true", "some words", 0, Unknown},
		{"go test; git status", ok, 0, Passed},
		{"go test ./... | head -2", ok + ok, 0, Unknown},
		{"go test ./... | head -3", ok + ok, 0, Passed},
		{"go test ./... | grep ok", ok, 0, Unknown},
		{"go test ./... | grep -E 'ok|FAIL'", ok, 0, Passed},
		{"npm test | grep Tests:", "Tests:  12 passed, 12 total", 0, Passed},
		{"npm test | tail", "Tests:  1 failed, 11 passed, 12 total", 0, Failed},
		{"pytest | tail", "==== 2 failed, 10 passed in 0.1s ====", 0, Failed},
		{"pytest | tail", "==== 10 passed, 1 warning in 0.1s ====", 0, Passed},
		{"cargo test | tail", "test result: ok. 3 passed; 0 failed", 0, Passed},
		{"cargo build | tail", "error[E0425]: cannot find value", 0, Failed},
		{"go build | head", "# shop\ntax/round.go:9:2: undefined: rate", 0, Failed},
		{"pnpm lint | tail", "\n> shop@1.0.0 lint\n> eslint .\n", 0, Passed},
		{"pnpm build 2>/dev/null | tail", "> tsc\n", 0, Unknown},
		{"mise run lint | tail", "[lint] \x1b[31mERROR\x1b[0m task failed", 0, Failed},

		// The exit code may be another command's.
		{"go test | grep FAIL", "", 1, Unknown},
		{"go test && git commit -am x", ok + "nothing to commit", 1, Passed},
		{"make test && git commit -am x", "no", 1, Unknown},
		{"timeout 9 go test", "", 124, Unknown},
	} {
		event := transcript.Event{Kind: transcript.Tool, EndTime: 1, Command: c.command, Output: c.output, ExitCode: c.exitCode, Failed: c.exitCode != 0}
		if check, _ := (Rules{}).Check(event); check.Outcome != c.want {
			t.Errorf("%s, exit %d, %q: got %q, want %s", c.command, c.exitCode, c.output, check.Outcome, c.want)
		}
	}
}

func TestACheckWithoutAnExitCode(t *testing.T) {
	for want, event := range map[Outcome]transcript.Event{
		"":      {EndTime: 1, Failed: true, Refused: true},
		Unknown: {EndTime: 1, ExitUnknown: true},
		Failed:  {Output: "--- FAIL: TestRounding\n    round_test.go:9: got 1"},
	} {
		event.Kind, event.Command = transcript.Tool, "go test"
		check, _ := Rules{}.Check(event)
		if check.Outcome != want || (want == Failed && check.Summary != "--- FAIL: TestRounding  round_test.go:9: got 1") {
			t.Errorf("%+v: got %+v", event, check)
		}
	}
}
