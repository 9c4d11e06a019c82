package resolver

import "testing"

func TestIsCheck(t *testing.T) {
	for want, commands := range map[bool][]string{
		true: {
			"go test ./tax/", "cd web && npm run test:unit 2>&1 | tail", "CI=1 timeout 60 python3 -m pytest -x", "sh test.sh", "./run-tests.sh",
			"make", "make -j4 check", "cargo +nightly clippy", "npx tsc --noEmit", "node --test", `bash -lc 'go vet ./...'`, "bash .ci/run",
			"uv run pytest", "./gradlew :app:test", "if go build; then echo ok; fi",
		},
		false: {
			"", "ls test", "cat test.sh", "test -f x", "git commit -m 'x; go test passes'", "grep -rn pytest .", "npm install", "go get example.com/test",
			"cat > notes <<EOF\ngo test ./...\nEOF", "make clean", "pip install pytest", "echo 'unclosed", "npm install jest", "flock test.sh git add x",
		},
	} {
		for _, command := range commands {
			if IsCheck(command) != want {
				t.Errorf("IsCheck(%q) = %v", command, !want)
			}
		}
	}
}

func TestAPipeDoesNotHideAFailure(t *testing.T) {
	for output, want := range map[string]string{
		"--- FAIL: TestRounding (0.00s)\n    round_test.go:9: got 4.19, want 4.20\nFAIL": "--- FAIL: TestRounding (0.00s)  round_test.go:9: got 4.19, want 4.20",
		"==== 2 failed, 10 passed in 0.1s ====":                                          "==== 2 failed, 10 passed in 0.1s ====",
		"test result: ok. 3 passed; 0 failed":                                            "",
		"ok  shop/errors 0.1s":                                                           "",
	} {
		if got := newCheck(Step{}, ran(1, "go test | tail", output)); got.Summary != want || got.Failed != (want != "") {
			t.Errorf("%q: got %+v", output, got)
		}
	}
}
