package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"provenance/internal/files"
	"provenance/internal/git"
)

// Status is how a part of the setup stands.
type Status string

// The statuses of a finding.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	// Fault means that some commits will not be stamped.
	Fault Status = "fault"
)

// Finding is the result of one check.
type Finding struct {
	// Check is the kind of check, and Subject what it looked at: an event, an agent or a directory.
	Check   string `json:"check"`
	Subject string `json:"subject"`
	Status  Status `json:"status"`
	Detail  string `json:"detail"`
	// Cure is set unless the status is OK.
	Cure string `json:"cure,omitempty"`
}

const reinstall = "run 'provenance install'"

// Check starts each hook as git would, to see that it reaches the program, and compares the
// agents' extensions with this release's. It runs no other tool's hooks, and changes nothing.
func (s Installation) Check(ctx context.Context) ([]Finding, error) {
	j, err := s.start(ctx)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return nil, err
	}
	var findings []Finding
	for _, event := range Events() {
		findings = append(findings, j.checkHook(ctx, event))
	}
	return slices.Concat(findings, j.checkProgram(ctx), j.checkWorktrees(ctx), j.checkExtensions(ctx)), ctx.Err()
}

func (j *job) checkHook(ctx context.Context, event string) Finding {
	finding := Finding{Check: "hook", Subject: event}
	command, _ := readConfig(ctx, j.repo, "hook."+configName(event)+".command") // git would have failed before
	switch {
	case j.version.HasConfigHooks() && command != "":
		finding.Status, finding.Detail, finding.Cure = j.checkConfigHook(ctx, event, command)
	case j.Top == "":
		finding.Status, finding.Detail, finding.Cure = Warning, "not checked: this is not a repository", "run 'provenance doctor' inside one"
	default:
		finding.Status, finding.Detail, finding.Cure = j.checkHookFile(ctx, event)
	}
	return finding
}

func (j *job) checkConfigHook(ctx context.Context, event, command string) (status Status, detail, cure string) {
	name := configName(event)
	if enabled, _ := readConfig(ctx, j.repo, "--bool", "hook."+name+".enabled"); enabled == "false" {
		return Fault, "switched off by the setting hook." + name + ".enabled", "unset it in git's configuration"
	}
	if j.Top != "" {
		listed, _ := j.repo.Line(ctx, "hook", "list", event) // it fails if there are none
		if !slices.Contains(strings.Split(listed, "\n"), name) {
			return Fault, "git does not run hook." + name, reinstall + ", and see 'git hook list " + event + "'"
		}
	}
	if problem := j.probe(ctx, command); problem != "" {
		return Fault, problem, reinstall
	}
	return OK, "runs from git config", ""
}

func (j *job) checkHookFile(ctx context.Context, event string) (status Status, detail, cure string) {
	r := j.routeOf(event)
	binary, _ := readConfig(ctx, j.repo, binarySetting)
	installed := binary != "" && hasBlock(r.carrier) && (r.manager != lefthook || j.lefthookRuns(event))
	switch {
	case binary == "":
		return Fault, "not installed", reinstall
	case r.manager == husky && !files.Exists(r.entry):
		return Fault, "git runs no hooks until husky is set up in the worktree", "run 'npx husky', and then 'provenance install'"
	case !installed && r.manager != noManager:
		return Fault, fmt.Sprintf("%s runs this hook, and does not call provenance", r.manager), reinstall
	case !installed:
		return Fault, fmt.Sprintf("git %s runs %s, which does not call provenance", j.version, j.shorten(r.entry)), reinstall
	case !isExecutable(r.entry):
		return Fault, j.shorten(r.entry) + " is not executable", "run 'chmod +x' on it"
	}
	// Our lines end a probed script, but lefthook and pre-commit would go on to their other hooks.
	start := r.carrier
	if r.manager == husky {
		start = r.entry
	}
	if problem := j.probe(ctx, shellQuote(filepath.ToSlash(start))); problem != "" {
		if r.manager == husky {
			return Fault, problem, "see that HUSKY=0 is not set, here or in husky's init.sh; then " + reinstall
		}
		return Fault, problem, reinstall
	}
	if r.manager != noManager {
		return OK, fmt.Sprintf("runs through %s, from %s", r.manager, j.shorten(r.carrier)), ""
	}
	return OK, "runs from " + j.shorten(r.carrier), ""
}

const probeLimit = 30 * time.Second

// probe runs a hook's command, and says what is wrong unless the program answers.
func (j *job) probe(ctx context.Context, command string) (problem string) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	// Without the index variable, commit-msg does not leave early.
	out, _ := j.repo.Shell(ctx, "unset GIT_INDEX_FILE; export "+probeVariable+"=1; exec 2>&1; "+command+" probe") // the output tells
	if strings.Contains(string(out), probeAnswer) {
		return ""
	}
	said, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	return strings.TrimSuffix("the hook does not reach provenance: "+strings.TrimPrefix(said, "provenance: "), ": ")
}

// checkProgram warns of hooks that work only as long as the PATH leads to the program.
func (j *job) checkProgram(ctx context.Context) []Finding {
	binary, _ := readConfig(ctx, j.repo, binarySetting)
	if binary == "" || isExecutable(binary) {
		return nil
	}
	return []Finding{{"program", "provenance", Warning, binary + " is gone, so the hooks depend on the PATH", reinstall}}
}

// checkWorktrees finds the other worktrees that lack a file which only this one has.
func (j *job) checkWorktrees(ctx context.Context) []Finding {
	if j.Top == "" || j.checkHook(ctx, prepareCommitMsg).Status != OK {
		return nil
	}
	var findings []Finding
	for _, other := range j.otherWorktrees(ctx) {
		if finding := other.checkHook(ctx, prepareCommitMsg); finding.Status != OK {
			findings = append(findings, Finding{"worktree", filepath.Base(other.Top), Warning, "commits in " + other.Top + " are not stamped: " + finding.Detail, "in that worktree, " + finding.Cure})
		}
	}
	return findings
}

func (j *job) shorten(path string) string {
	return strings.TrimPrefix(path, j.Top+string(filepath.Separator))
}
