//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// newBuilder returns a sandbox that has Go but no provenance, with a clone of this project's HEAD in ~/source.
func newBuilder(t *testing.T) *sandbox {
	s := newSandbox(t)
	s.env = append(s.env, "PATH="+s.home+"/.local/bin:"+os.Getenv("PATH"), "CGO_ENABLED=0")
	s.useGo()
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	s.run("git", "config", "--global", "safe.directory", "*")
	s.run("git", "clone", "--no-tags", "file://"+checkout, "../source")
	return s
}

// useGo lends the sandbox the Go caches of whoever runs the tests.
func (s *sandbox) useGo() {
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			s.t.Fatal(err)
		}
		s.env = append(s.env, name+"="+strings.TrimSpace(string(value)))
	}
	s.env = append(s.env, "GOPROXY=off")
}

func (s *sandbox) wantVersion(version string) {
	s.t.Helper()
	if got := s.run("provenance", "version"); !strings.HasPrefix(got, "provenance "+version+" (") {
		s.t.Errorf("version prints %q, want %s", got, version)
	}
}

func TestInstallScriptAndUpgrade(t *testing.T) {
	t.Parallel()
	const before, after = "Commit before the upgrade.", "Commit after the upgrade."
	s := newBuilder(t)
	if out := s.sh("../source/install.sh"); !strings.Contains(out, "provenance install") || strings.Contains(out, "PATH") {
		t.Errorf("install.sh must say what to run next, and nothing of the PATH:\n%s", out)
	}
	s.wantVersion(s.sh("git -C ../source rev-parse --short HEAD"))
	s.sh("mv ../source ../moved")
	s.addAgents(plays{before: {commit("old binary")}, after: {commit("new binary")}}, omp18)
	s.wantMadeBy("old binary", s.start(omp18, before))

	s.sh("cd ../moved && git tag v9.9.9 && echo >>LICENSE && ./install.sh && rm -rf ../moved")
	s.wantVersion("v9.9.9-dirty")
	s.wantMadeBy("new binary", s.start(omp18, after))
	s.run("provenance", "doctor")
}

func TestReleaseArchive(t *testing.T) {
	t.Parallel()
	const prompt = "Commit with the released binary."
	s := newBuilder(t)
	s.addToPath(program(t, "goreleaser"))
	// Each target, and -trimpath too, would compile every library again. .ci/run vets the other systems.
	s.sh(`cd ../source
		git tag v9.9.9
		sed -e 's/goos: \[.*/goos: [linux]/' -e 's/goarch: \[.*/goarch: [amd64]/' -e /-trimpath/d .goreleaser.yaml >../host.yaml
		goreleaser release --config ../host.yaml
		cd dist
		sha256sum --check checksums.txt
		mkdir -p ~/.local/bin
		tar -xzf provenance_9.9.9_linux_amd64.tar.gz -C ~/.local/bin
		rm -rf ~/source`)
	s.wantVersion("v9.9.9")
	s.sh(`cd ~/.local/bin
		go version -m provenance | grep CGO_ENABLED=0
		grep 'no-fetch' man/provenance-show.1
		bash -ec '. completions/provenance.bash; complete -p provenance'
		ls LICENSE docs/testing.md completions/_provenance completions/provenance.fish`)

	s.addAgents(plays{prompt: {commit("released work")}}, omp18)
	s.wantMadeBy("released work", s.start(omp18, prompt))
}
