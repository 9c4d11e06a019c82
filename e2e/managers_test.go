//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// hookManager is a tool that owns a repository's hook files, set up to run projectHook for each of our events.
type hookManager struct {
	program func(*testing.T) string
	files   map[string]string
	install string
}

// projectHook notes its event, and refuses it on request.
const projectHook = `echo "$1" >>"$HOME/ran"; [ "$1" != "${VETO-}" ]` + "\n"

const lefthookConfig = `prepare-commit-msg:
  commands: {own: {run: sh hook.sh prepare-commit-msg}}
commit-msg:
  commands: {own: {run: sh hook.sh commit-msg}}
pre-push:
  commands: {own: {run: sh hook.sh pre-push}}
`

const preCommitConfig = `repos:
  - repo: local
    hooks:
      - {id: a, name: a, language: system, always_run: true, stages: [prepare-commit-msg], entry: sh hook.sh prepare-commit-msg}
      - {id: b, name: b, language: system, always_run: true, stages: [commit-msg], entry: sh hook.sh commit-msg}
      - {id: c, name: c, language: system, always_run: true, stages: [push], entry: sh hook.sh pre-push}
`

func lefthookProgram(t *testing.T) string {
	return npmTool(t, "lefthook", "lefthook-linux-x64/bin/lefthook")
}

var hookManagers = map[string]hookManager{
	"husky": {
		program: func(t *testing.T) string { return npmTool(t, "husky", ".bin/husky") },
		files: map[string]string{
			".husky/prepare-commit-msg": "sh hook.sh prepare-commit-msg\n",
			".husky/commit-msg":         "sh hook.sh commit-msg",
			".husky/pre-push":           "exec sh hook.sh pre-push\n",
		},
		install: "husky",
	},
	"lefthook": {lefthookProgram, map[string]string{"lefthook.yml": lefthookConfig}, "lefthook install"},
	"lefthook with a local file": {
		program: lefthookProgram,
		files:   map[string]string{".lefthook.yml": lefthookConfig, ".lefthook-local.yml": "# mine\n---\ncolors: false", ".gitignore": ".lefthook-local.yml\n"},
		install: "lefthook install",
	},
	"pre-commit": {
		program: func(t *testing.T) string { return program(t, "pre-commit") },
		files:   map[string]string{".pre-commit-config.yaml": preCommitConfig},
		install: "pre-commit install -t prepare-commit-msg -t commit-msg -t pre-push",
	},
}

const managedSession = "01a2ae1d-6404-76c4-9a27-6ffddc70e8a0"

// newManagedProject returns a project that has committed its manager's files, and has a remote.
func newManagedProject(t *testing.T, manager hookManager, git string) *sandbox {
	s := newSandbox(t)
	s.addToPath(manager.program(t))
	s.addToPath(git)
	s.write("shop/hook.sh", projectHook)
	for name, content := range manager.files {
		s.write("shop/"+name, content)
	}
	s.sh("git add . && git commit -qm 'Add hooks' && git init -q --bare ../remote && git remote add origin ../remote && git push -qu origin main")
	return s
}

// commitsAreStamped has an agent commit, and pushes that. The project's own hooks must each run once.
func (s *sandbox) commitsAreStamped() bool {
	s.t.Helper()
	s.sh(`: >~/ran; echo work >>work; git add work
		OMP_SESSION_FILE=~/2026-12-25T16-51-31-460Z_` + managedSession + `.jsonl git commit -qm Work
		git push -q`)
	if ran := s.sh("cat ~/ran"); ran != "prepare-commit-msg\ncommit-msg\npre-push" {
		s.t.Errorf("the project's hooks ran as %q", ran)
	}
	return s.sh("git log -1 --format='%(trailers)'") == "Omp-Session: "+managedSession
}

// eachGit runs a test with the system's git, which may have only hook files, and with the newest.
func eachGit(t *testing.T, test func(t *testing.T, git string)) {
	for name, git := range map[string]string{"system git": "/usr/bin/git", "new git": filepath.Join(toolsDir, "git", "bin", "git")} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, program(t, git))
		})
	}
}

func TestHookManagers(t *testing.T) {
	for name, manager := range hookManagers {
		for order, steps := range map[string]string{"before": manager.install + "; provenance install", "after": "provenance install; " + manager.install} {
			t.Run(name+" installed "+order, func(t *testing.T) {
				eachGit(t, func(t *testing.T, git string) {
					s := newManagedProject(t, manager, git)
					s.sh(steps + "; " + manager.install + "; provenance doctor")
					if !s.commitsAreStamped() {
						t.Error("the commit is not stamped")
					}
					if status := s.sh("git status --porcelain -- ':!.husky'"); status != "" {
						t.Errorf("git status shows %q", status)
					}
					s.sh("VETO=commit-msg git commit --allow-empty -m Vetoed && exit 1; echo more >>work; git commit -qm More work; ! VETO=pre-push git push")

					// In place of the program: pre-push must get git's arguments and input.
					s.write("spy/provenance", "#!/bin/sh\n[ \"$2\" != pre-push ] || { echo \"$@\"; cut -d' ' -f1; } >>~/seen\n")
					s.sh(`chmod +x ~/spy/provenance; cp "$(command -v provenance)" ~/moved; ~/moved install; rm ~/moved; PATH=~/spy:$PATH git push -q`)
					if seen := s.sh("cat ~/seen"); seen != "hook pre-push origin ../remote\nrefs/heads/main" {
						t.Errorf("pre-push got %q", seen)
					}

					s.sh("provenance uninstall")
					if s.commitsAreStamped() {
						t.Error("a commit is stamped after uninstall")
					}
					if left := s.sh("git status --porcelain; grep -rl provenance . --exclude-dir=objects | xargs -r grep -L call_lefthook || :"); left != "" {
						t.Errorf("uninstall left %q", left)
					}
				})
			})
		}
	}
}

// Where only hook files exist, a manager can drop ours. doctor must see it, and install fix it.
func TestDisplacedHooks(t *testing.T) {
	for name, displace := range map[string]string{
		"lefthook":   "rm lefthook.yml; provenance install; git checkout lefthook.yml; lefthook install",
		"pre-commit": "provenance install; " + hookManagers["pre-commit"].install + " -f",
		"husky":      "mv .husky ~; provenance install; mv ~/.husky .; husky",
	} {
		t.Run(name, func(t *testing.T) {
			eachGit(t, func(t *testing.T, git string) {
				s := newManagedProject(t, hookManagers[name], git)
				s.sh(displace)
				diagnosis := s.sh("provenance doctor || :")
				if complains := strings.Contains(diagnosis, name+" runs this hook, and does not call provenance"); complains == s.commitsAreStamped() {
					t.Errorf("doctor is wrong:\n%s", diagnosis)
				}
				if s.sh("provenance install"); !s.commitsAreStamped() {
					t.Error("the commit is not stamped after a second install")
				}
			})
		})
	}
}

// husky and lefthook keep untracked files in each worktree, which a new one lacks.
func TestManagersInLinkedWorktree(t *testing.T) {
	for _, name := range []string{"husky", "lefthook"} {
		t.Run(name, func(t *testing.T) {
			eachGit(t, func(t *testing.T, git string) {
				s := newManagedProject(t, hookManagers[name], git)
				s.sh(hookManagers[name].install + "; provenance install; git worktree add -q ../linked")
				diagnosis := s.sh("provenance doctor")
				s.repo = filepath.Join(s.home, "linked")
				stamped := s.sh(`CODEX_SESSION_ID=`+managedSession+` git commit -q --allow-empty -m Work >&2; git log -1 --format='%(trailers)'`) != ""
				if warns := strings.Contains(diagnosis, "linked are not stamped"); warns == stamped {
					t.Errorf("doctor is wrong:\n%s", diagnosis)
				}
				if s.sh(hookManagers[name].install + "; provenance install; git push -qu origin linked"); !s.commitsAreStamped() {
					t.Error("the commit is not stamped after an install in that worktree")
				}
				if left := s.sh("provenance uninstall >&2; git status --porcelain; git -C ../shop status --porcelain"); left != "" {
					t.Errorf("uninstall left %q", left)
				}
			})
		})
	}
}

func TestLefthookThatNeedsAnEditByHand(t *testing.T) {
	eachGit(t, func(t *testing.T, git string) {
		s := newManagedProject(t, hookManagers["lefthook"], git)
		s.write("shop/lefthook-local.toml", "colors = false\n")
		said := s.sh("lefthook install >&2; provenance install 2>&1 || :")
		if refuses := strings.Contains(said, `add ".lefthook-local/provenance.yml" to its list "extends"`); refuses == s.commitsAreStamped() {
			t.Errorf("install is wrong:\n%s", said)
		}
		s.write("shop/lefthook-local.toml", `extends = [".lefthook-local/provenance.yml"]`)
		if s.sh("provenance install"); !s.commitsAreStamped() {
			t.Error("the commit is not stamped after the edit")
		}
		if s.sh("provenance uninstall"); s.commitsAreStamped() {
			t.Error("a commit is stamped after uninstall")
		}
	})
}

// After one set-up, a new clone's manager still installs and runs its own hooks.
func TestManagersInANewClone(t *testing.T) {
	for _, name := range []string{"husky", "lefthook", "pre-commit"} {
		t.Run(name, func(t *testing.T) {
			eachGit(t, func(t *testing.T, git string) {
				manager := hookManagers[name]
				s := newManagedProject(t, manager, git)
				s.sh("provenance setup --yes; git add -A; git commit -qm 'Set up' --allow-empty; git push -q")
				s.clone(filepath.Join(s.home, "remote"), "later")
				s.sh(manager.install + "; " + manager.install)

				// lefthook replaces every hook file that its configuration names, and an old git has no other hooks.
				if name == "lefthook" && !s.commitsAreStamped() {
					s.wantText(s.fails("provenance", "doctor"), "lefthook runs this hook")
					s.sh("provenance install")
				}
				if !s.commitsAreStamped() {
					t.Error("the commit is not stamped")
				}
			})
		})
	}
}

// A manager gives its hooks pipes and processes of its own, and has no file for reference-transaction.
func TestSharingUnderAManager(t *testing.T) {
	for _, name := range []string{"husky", "lefthook", "pre-commit"} {
		t.Run(name, func(t *testing.T) {
			eachGit(t, func(t *testing.T, git string) {
				manager := hookManagers[name]
				s := newManagedProject(t, manager, git)
				s.sh(manager.install + "; provenance setup --yes --local; provenance share enable; " + manager.install)
				s.sh("git config provenance.timeout 120")
				s.write(".omp/agent/sessions/-shop/2026-12-25T16-51-31-460Z_"+managedSession+".jsonl",
					`{"type":"session","version":3,"id":"`+managedSession+`","timestamp":"2020-01-01T00:00:00Z","cwd":"`+s.repo+`"}`+"\n")

				s.sh("echo work >work; git add work; git commit -q -m Work -m 'Omp-Session: " + managedSession + "'")
				s.sh("for _ in $(seq 600); do ls ~/.local/share/provenance/archive/trees/omp/*.json && exit; sleep 0.1; done; exit 1")
				if refs := s.sh("VETO=pre-push git push -q >&2 && exit 1; git ls-remote origin"); strings.Contains(refs, managedSession) {
					t.Error("a push that the project's hook stopped has published")
				}

				s.wantText(s.sh("git push -q >/dev/null 2>&1; git ls-remote origin"), managedSession)
				s.wantText(s.sh("git branch other; git push --mirror 2>&1 && exit 1; git ls-remote origin"), "push refused", managedSession)
			})
		})
	}
}
