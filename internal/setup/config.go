package setup

import (
	"context"
	"errors"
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

// set is applyConfig for one key.
func (j *job) set(ctx context.Context, key, value string) error {
	if value == "" {
		return j.applyConfig(ctx, "unset", key, setting{key: key})
	}
	return j.applyConfig(ctx, "set", key, setting{key, value})
}

// archiveSetting is true where sessions are archived after each commit and push.
const archiveSetting = "provenance.archive"

// archives reports whether that setting is on, or is about to be turned on. A user's own "false" stays.
func (j *job) archives(ctx context.Context) bool {
	args := []string{"--type=bool", archiveSetting}
	if j.Global {
		args = append([]string{"--global", "--includes"}, args...)
	}
	value, err := readConfig(ctx, j.repo, args...)
	return value == "true" || (err == nil && value == "" && j.Archive)
}

// events returns the common hooks that this installation needs.
func (j *job) events(ctx context.Context) []string {
	if j.archives(ctx) {
		return commonEvents()
	}
	return slices.DeleteFunc(commonEvents(), func(event string) bool { return event == postCommit })
}

// installConfig notes where the program is, and adds the hooks if this git reads them from its configuration.
func (j *job) installConfig(ctx context.Context) error {
	if err := j.set(ctx, binarySetting, j.Binary); err != nil {
		return err
	}
	if j.Archive && j.archives(ctx) {
		if err := j.set(ctx, archiveSetting, "true"); err != nil {
			return err
		}
	}
	if !j.version.HasConfigHooks() {
		return nil
	}

	wanted := j.events(ctx)
	for _, event := range commonEvents() {
		apply := j.removeConfigHook
		if slices.Contains(wanted, event) {
			apply = j.addConfigHook
		}
		if err := apply(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

// An event without a command stops every commit, so the command comes first and goes last.

func (j *job) addConfigHook(ctx context.Context, event string) error {
	section := configSection(event)
	command := setting{section + ".command", shellCommand(event, j.Binary)}
	return j.applyConfig(ctx, "set", section, command, setting{section + ".event", event})
}

func (j *job) removeConfigHook(ctx context.Context, event string) error {
	section := configSection(event)
	return j.applyConfig(ctx, "unset", section, setting{key: section + ".event"}, setting{key: section + ".command"})
}

func (j *job) removeConfig(ctx context.Context) error {
	for _, event := range Events() {
		if err := j.removeConfigHook(ctx, event); err != nil {
			return err
		}
	}

	if value, _ := readConfig(ctx, j.repo, "--"+j.scope(), archiveSetting); value == "true" { // a "false" is the user's
		if err := j.set(ctx, archiveSetting, ""); err != nil {
			return err
		}
	}
	return errors.Join(j.set(ctx, skillSetting, ""), j.set(ctx, binarySetting, ""))
}
