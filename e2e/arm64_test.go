//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
)

// The build for arm64 stamps, publishes and answers as this machine's own does.
func TestArm64(t *testing.T) {
	t.Parallel()
	qemu := program(t, "qemu-aarch64")
	s := newSandbox(t)
	s.useGo()
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	s.sh("GOARCH=arm64 CGO_ENABLED=0 GOGC=400 go build -C " + checkout + " -buildvcs=false -o ~/arm64 ./cmd/provenance")

	// The kernel cannot start that build by itself, so a script stands for it.
	emulated := s.home + "/emulated"
	s.write("emulated", "#!/bin/sh\nexec "+qemu+" "+s.home+`/arm64 "$@"`+"\n")
	s.sh("chmod +x ~/emulated")
	s.wantText(s.run(emulated, "version"), "arm64")

	s.enterDemo()
	for _, command := range []string{"show --json", "triage --log ci.log --json", "show --format markdown"} {
		s.sh("rm -rf ~/.cache")
		if got, want := s.sh(emulated+" "+command), s.sh("provenance "+command); got != want {
			t.Errorf("%s on arm64 gives:\n%s\nwant:\n%s", command, got, want)
		}
	}

	s.sh(emulated + " share enable && git push origin HEAD:topic && " + emulated + " share push origin/main..HEAD")
	reader := newSandbox(t)
	reader.clone("file://"+s.home+"/origin.git", "reader", "--branch=topic")
	reader.wantText(reader.run("provenance", "show"), shopPrompt)

	reader.write("reader/.git/hooks/prepare-commit-msg", "#!/bin/sh\nexec "+emulated+` hook prepare-commit-msg "$@"`+"\n")
	reader.sh("chmod +x .git/hooks/prepare-commit-msg && git commit --amend -m 'Another subject'")
	reader.wantText(reader.sh("git log -1"), "Omp-Session: ")
}
