//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// newUser returns a sandbox that has no provenance yet.
func newUser(t *testing.T) *sandbox {
	s := newSandbox(t)
	s.env = append(s.env, "PATH="+s.home+"/.local/bin:"+os.Getenv("PATH"))
	return s
}

// newBuilder is newUser with Go, and with a clone of this project's HEAD in ~/source.
func newBuilder(t *testing.T) *sandbox {
	s := newUser(t)
	s.env = append(s.env, "CGO_ENABLED=0")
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
	if out := s.sh("../source/install.sh"); !strings.Contains(out, "provenance setup") || strings.Contains(out, "PATH") {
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

func TestRelease(t *testing.T) {
	t.Parallel()
	s := newBuilder(t)
	s.addToPath(program(t, "goreleaser"))
	// Each target, and -trimpath too, would compile every library again. .ci/run vets the other systems.
	s.sh(`cd ../source
		git tag v9.9.9
		sed -e 's/goos: \[.*/goos: [linux]/' -e 's/goarch: \[.*/goarch: [amd64]/' -e /-trimpath/d .goreleaser.yaml >../host.yaml
		goreleaser release --config ../host.yaml
		mv dist ~/dist
		cd ~/dist
		sha256sum --check checksums.txt
		ls CHANGELOG.md
		rm -rf ~/source`)
	dist := filepath.Join(s.home, "dist")

	t.Run("archive", func(t *testing.T) { testArchive(newUser(t), dist+"/provenance_9.9.9_linux_amd64.tar.gz") })
	t.Run("deb", func(t *testing.T) { testDeb(newUser(t), dist+"/provenance_9.9.9_linux_amd64.deb") })
	t.Run("rpm", func(t *testing.T) { testRPM(newUser(t), dist+"/provenance_9.9.9_linux_amd64.rpm") })
}

func testArchive(s *sandbox, archive string) {
	const prompt = "Commit with the released binary."

	s.sh("mkdir -p ~/.local/bin && tar -xzf " + archive + " -C ~/.local/bin")
	s.wantVersion("v9.9.9")
	s.sh(`cd ~/.local/bin
		go version -m provenance | grep CGO_ENABLED=0
		grep 'no-fetch' man/provenance-show.1
		bash -ec '. completions/provenance.bash; complete -p provenance'
		ls LICENSE docs/internals/testing.md completions/_provenance completions/provenance.fish`)

	s.addAgents(plays{prompt: {commit("released work")}}, omp18)
	s.wantMadeBy("released work", s.start(omp18, prompt))
}

// dpkg installs into a root of the test's own, but knows this machine's packages, so it checks the dependency on git.
func testDeb(s *sandbox, deb string) {
	const prompt = "Commit with the packaged binary."
	const dpkg = "PATH=$PATH:/usr/sbin:/sbin dpkg --root ~/root --log ~/dpkg.log "

	s.sh("mkdir -p ~/root/var/lib/dpkg && cp /var/lib/dpkg/status ~/root/var/lib/dpkg")
	s.sh(dpkg + "--install " + deb)
	s.addToPath(s.home + "/root/usr/bin/provenance")
	s.wantVersion("v9.9.9")
	s.sh(`cd ~/root/usr/share
		grep 'no-fetch' man/man1/provenance-show.1
		bash -ec '. bash-completion/completions/provenance; complete -p provenance'
		ls doc/provenance/docs/guide/team.md zsh/vendor-completions/_provenance fish/vendor_completions.d/provenance.fish`)

	s.addAgents(plays{prompt: {commit("packaged work")}}, omp18)
	s.wantMadeBy("packaged work", s.start(omp18, prompt))

	// Another user of the machine goes from a red run to the proof, and to what the session was asked.
	user := newUser(s.t)
	user.useGo()
	user.addToPath(s.home + "/root/usr/bin/provenance")
	user.enterDemo()
	user.wantText(user.sh("provenance bisect --log ci.log -- go test ./..."), "caused this failure", "tax/round.go:14")
	user.wantText(user.sh("provenance show"), shopPrompt)

	// Its hooks outlive the package, and must not stop a commit.
	s.sh(dpkg + "--purge provenance")
	s.wantText(s.sh("git commit --allow-empty -m later 2>&1"), "the program is gone")
}

// Debian's rpm knows no installed package, so the dependency is only read.
func testRPM(s *sandbox, file string) {
	rpm := program(s.t, "rpm")
	s.wantText(s.run(rpm, "--query", "--package", "--requires", file), "git-core >= 2.39")

	s.run(rpm, "--root", s.home+"/root", "--install", "--nodeps", "--force-debian", file)
	s.addToPath(s.home + "/root/usr/bin/provenance")
	s.wantVersion("v9.9.9")
	s.sh("cd ~/root/usr/share && ls man/man1/provenance.1 zsh/site-functions/_provenance bash-completion/completions/provenance")
}
