package setup

import (
	"context"
	"slices"

	"provenance/internal/git"
)

// configName is the name of our hook for an event in git's configuration.
func configName(event string) string { return "provenance-" + event }

func configSection(event string) string { return "hook." + configName(event) }

// scope is the part of git's configuration that the job changes.
func (j *job) scope() string {
	if j.Global {
		return "global"
	}
	return "local"
}

// readConfig returns "" for a key that is not set.
func readConfig(ctx context.Context, repo git.Repo, args ...string) (string, error) {
	value, err := repo.Line(ctx, append([]string{"config"}, args...)...)
	if git.ExitCode(err) == 1 {
		return "", nil
	}
	return value, err
}

// setting is a key of git's configuration with the value that it is to have. An empty value unsets it.
type setting struct{ key, value string }

func (j *job) setConfig(ctx context.Context, s setting) (changed bool, err error) {
	scope := "--" + j.scope()
	old, err := readConfig(ctx, j.repo, scope, "--get-all", s.key)
	if err != nil || old == s.value {
		return false, err
	}

	if s.value == "" {
		_, err = j.repo.Output(ctx, "config", scope, "--unset-all", s.key)
	} else {
		_, err = j.repo.Output(ctx, "config", scope, "--replace-all", s.key, s.value)
	}
	return err == nil, err
}

// applyConfig makes the settings, in order, and records them as one change.
func (j *job) applyConfig(ctx context.Context, action, target string, settings ...setting) error {
	change := Change{Action: action, Target: target, Note: "in " + j.scope() + " git config"}

	for _, setting := range settings {
		changed, err := j.setConfig(ctx, setting)
		if err != nil {
			return err
		}
		if changed && !slices.Contains(j.changes, change) {
			j.changes = append(j.changes, change)
		}
	}
	return nil
}

// installConfig notes where the program is, and adds the hooks if this git reads them from its configuration.
func (j *job) installConfig(ctx context.Context) error {
	err := j.applyConfig(ctx, "set", binarySetting, setting{binarySetting, j.Binary})
	if err != nil || !j.version.HasConfigHooks() {
		return err
	}

	for _, event := range Events() {
		section := configSection(event)
		command := setting{section + ".command", shellCommand(event, j.Binary)}
		trigger := setting{section + ".event", event}

		// An event without a command stops every commit, so the command comes first and goes last.
		if err := j.applyConfig(ctx, "set", section, command, trigger); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) removeConfig(ctx context.Context) error {
	for _, event := range Events() {
		section := configSection(event)
		noTrigger := setting{key: section + ".event"}
		noCommand := setting{key: section + ".command"}

		if err := j.applyConfig(ctx, "unset", section, noTrigger, noCommand); err != nil {
			return err
		}
	}
	return j.applyConfig(ctx, "unset", binarySetting, setting{key: binarySetting})
}
