package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"provenance/internal/base/files"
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
	// Fix is set unless the status is OK. Its key in JSON is the one that was released.
	Fix string `json:"cure,omitempty"`
}

const reinstall = "run 'provenance setup'"

// Check starts each hook as git would, to see that it reaches the program, and compares the
// agents' extensions with this release's. It runs no other tool's hooks, and changes nothing.
func (s Installation) Check(ctx context.Context) ([]Finding, error) {
	j, err := s.start(ctx)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return nil, err
	}

	// Outside a repository, an older git has only the template's hooks to try.
	events := j.events(ctx)
	if j.Top == "" && j.NewClones && !j.version.HasConfigHooks() {
		dir, err := j.template(ctx)
		if err != nil {
			return nil, err
		}
		j, events = j.inTemplate(dir), j.templateEvents(ctx)
	}

	var findings []Finding
	for _, event := range events {
		found := j.checkHook(ctx, event)
		if event == postCommit && found.status == Fault { // commits are stamped all the same
			found = warning("sessions are not archived after a commit: "+found.detail, found.fix)
		}
		findings = append(findings, found.about("hook", event))
	}
	return slices.Concat(
		findings, j.checkAfterPush(ctx), j.checkJujutsu(), j.checkProgram(ctx), j.checkWorktrees(ctx),
		j.checkExtensions(ctx), j.checkSkills(ctx),
	), ctx.Err()
}

// verdict is the part of a [Finding] that says how its subject stands.
type verdict struct {
	status      Status
	detail, fix string
}

func works(detail string) verdict        { return verdict{OK, detail, ""} }
func warning(detail, fix string) verdict { return verdict{Warning, detail, fix} }
func fault(detail, fix string) verdict   { return verdict{Fault, detail, fix} }

func (v verdict) about(check, subject string) Finding {
	return Finding{Check: check, Subject: subject, Status: v.status, Detail: v.detail, Fix: v.fix}
}

func (j *job) checkHook(ctx context.Context, event string) verdict {
	command, _ := readConfig(ctx, j.repo, configSection(event)+".command") // git would have failed before
	switch {
	case j.version.HasConfigHooks() && command != "":
		return j.checkConfigHook(ctx, event, command)
	case j.Hooks == "":
		return warning("not checked: this is not a repository", "run 'provenance doctor' inside one")
	default:
		return j.checkHookFile(ctx, event)
	}
}

func (j *job) checkConfigHook(ctx context.Context, event, command string) verdict {
	section := configSection(event)
	if enabled, _ := readConfig(ctx, j.repo, "--bool", section+".enabled"); enabled == "false" {
		return fault("switched off by the setting "+section+".enabled", "unset it in git's configuration")
	}

	if j.Top != "" {
		listed, _ := j.repo.Line(ctx, "hook", "list", event) // it fails if there are none
		if !slices.Contains(strings.Split(listed, "\n"), configName(event)) {
			return fault("git does not run "+section, reinstall+", and see 'git hook list "+event+"'")
		}
	}

	if problem := j.probe(ctx, command); problem != "" {
		return fault(problem, reinstall)
	}
	return works("runs from git config")
}

func (j *job) checkHookFile(ctx context.Context, event string) verdict {
	r := j.routeOf(event)
	binary, _ := readConfig(ctx, j.repo, binarySetting)
	callsUs := hasBlock(r.carrier) && (r.manager != lefthook || j.lefthookRuns(event))

	switch {
	case binary == "":
		return fault("not installed", reinstall)
	case r.manager == husky && !files.Exists(r.entry):
		return fault("git runs no hooks until husky is set up in the worktree",
			"run 'npx husky', and then 'provenance setup'")
	case !callsUs && r.manager != noManager:
		return fault(fmt.Sprintf("%s runs this hook, and does not call provenance", r.manager), reinstall)
	case !callsUs:
		detail := fmt.Sprintf("git %s runs %s, which does not call provenance", j.version, j.shorten(r.entry))
		return fault(detail, reinstall)
	case !isExecutable(r.entry):
		return fault(j.shorten(r.entry)+" is not executable", "run 'chmod +x' on it")
	default:
		return j.probeRoute(ctx, r)
	}
}

// probeRoute starts the hook as near to git's own entry as it can without running other hooks.
func (j *job) probeRoute(ctx context.Context, r route) verdict {
	// Our lines end a probed script, but lefthook and pre-commit would go on to their other hooks.
	start := r.carrier
	fix := reinstall
	if r.manager == husky {
		start = r.entry
		fix = "see that HUSKY=0 is not set, here or in husky's init.sh; then " + reinstall
	}

	if problem := j.probe(ctx, shellQuote(filepath.ToSlash(start))); problem != "" {
		return fault(problem, fix)
	}
	if r.manager != noManager {
		return works(fmt.Sprintf("runs through %s, from %s", r.manager, j.shorten(r.carrier)))
	}
	return works("runs from " + j.shorten(r.carrier))
}

const probeLimit = 30 * time.Second

// probe runs a hook's command, and says what is wrong unless the program answers.
func (j *job) probe(ctx context.Context, command string) (problem string) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()

	// Without the index variable, commit-msg does not leave early.
	script := "unset GIT_INDEX_FILE; export " + probeVariable + "=1; exec 2>&1; " + command + " probe"
	out, _ := j.repo.Shell(ctx, script) // the output tells
	if strings.Contains(string(out), probeAnswer) {
		return ""
	}

	problem = "the hook does not reach provenance"
	if said, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n"); said != "" {
		problem += ": " + strings.TrimPrefix(said, "provenance: ")
	}
	return problem
}

// checkProgram warns of hooks that work only as long as the PATH leads to the program.
func (j *job) checkProgram(ctx context.Context) []Finding {
	binary, _ := readConfig(ctx, j.repo, binarySetting)
	if binary == "" || isExecutable(binary) {
		return nil
	}

	gone := warning(binary+" is gone, so the hooks depend on the PATH", reinstall)
	return []Finding{gone.about("program", "provenance")}
}

// checkWorktrees finds the other worktrees that lack a file which only this one has.
func (j *job) checkWorktrees(ctx context.Context) []Finding {
	if j.Top == "" || j.checkHook(ctx, prepareCommitMsg).status != OK {
		return nil
	}

	var findings []Finding
	for _, other := range j.otherWorktrees(ctx) {
		there := other.checkHook(ctx, prepareCommitMsg)
		if there.status == OK {
			continue
		}

		unstamped := warning("commits in "+other.Top+" are not stamped: "+there.detail, "in that worktree, "+there.fix)
		findings = append(findings, unstamped.about("worktree", filepath.Base(other.Top)))
	}
	return findings
}

// shorten names a file of the worktree from its top.
func (j *job) shorten(path string) string {
	if j.Top == "" {
		return path
	}
	return strings.TrimPrefix(path, j.Top+string(filepath.Separator))
}
