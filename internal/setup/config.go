package setup

import (
	"context"
	"slices"

	"provenance/internal/git"
)

// configName is the name of our hook for an event in git's configuration.
func configName(event string) string { return "provenance-" + event }

func (j *job) scope() string {
	if j.Global {
		return "--global"
	}
	return "--local"
}

// readConfig returns "" for a key that is not set.
func readConfig(ctx context.Context, repo git.Repo, args ...string) (string, error) {
	value, err := repo.Line(ctx, append([]string{"config"}, args...)...)
	if git.ExitCode(err) == 1 {
		return "", nil
	}
	return value, err
}

// setConfig makes key hold value, or unsets it if value is empty.
func (j *job) setConfig(ctx context.Context, key, value string) (changed bool, err error) {
	old, err := readConfig(ctx, j.repo, j.scope(), "--get-all", key)
	if err != nil || old == value {
		return false, err
	}
	args := []string{"config", j.scope(), "--replace-all", key, value}
	if value == "" {
		args = []string{"config", j.scope(), "--unset-all", key}
	}
	_, err = j.repo.Output(ctx, args...)
	return err == nil, err
}

// applyConfig sets each key to its value, in order, and records that as one change.
func (j *job) applyConfig(ctx context.Context, action, target string, settings ...[2]string) error {
	change := Change{action, target, "in " + j.scope()[2:] + " git config"}
	for _, setting := range settings {
		changed, err := j.setConfig(ctx, setting[0], setting[1])
		if err != nil {
			return err
		}
		if changed && !slices.Contains(j.changes, change) {
			j.changes = append(j.changes, change)
		}
	}
	return nil
}

func (j *job) installConfig(ctx context.Context) error {
	err := j.applyConfig(ctx, "set", binarySetting, [2]string{binarySetting, j.Binary})
	if err != nil || !j.version.HasConfigHooks() {
		return err
	}
	for _, event := range Events() {
		// An event without a command stops every commit, so the command comes first and goes last.
		section := "hook." + configName(event)
		if err := j.applyConfig(ctx, "set", section, [2]string{section + ".command", shellCommand(event, j.Binary)}, [2]string{section + ".event", event}); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) removeConfig(ctx context.Context) error {
	for _, event := range Events() {
		section := "hook." + configName(event)
		if err := j.applyConfig(ctx, "unset", section, [2]string{section + ".event"}, [2]string{section + ".command"}); err != nil {
			return err
		}
	}
	return j.applyConfig(ctx, "unset", binarySetting, [2]string{binarySetting})
}
