package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
)

// lefthook runs only what its configuration names. So the user's own, untracked configuration
// extends a file of ours, which names a script for each event.
const lefthookExtension = ".lefthook-local/provenance.yml"

// lefthookEntry is that file's part for one event, and whether the script reads git's input.
const lefthookEntry = `%s:
  scripts:
    provenance.sh:
      runner: sh
      use_stdin: %t
`

// lefthookConfigs returns the files, named stem, that lefthook would find.
func (j *job) lefthookConfigs(stem string) []string {
	var paths []string
	for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
		for _, prefix := range []string{"", ".", ".config/"} {
			if path := filepath.Join(j.Top, prefix+stem+extension); files.Exists(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// lefthookText returns the project's and the user's configuration, in whichever format.
func (j *job) lefthookText() string {
	var all strings.Builder
	for _, path := range slices.Concat(j.lefthookConfigs("lefthook-local"), j.lefthookConfigs("lefthook")) {
		text, _ := files.ReadOptional(path) // lefthook itself reports it
		all.WriteString(strings.TrimPrefix(text, "\ufeff") + "\n")
	}
	return all.String()
}

// lefthookNames reports whether lefthook will replace the event's hook file when it next runs.
func (j *job) lefthookNames(event string) bool {
	// "prepare-commit-msg" must not count as "commit-msg".
	text := strings.ReplaceAll(j.lefthookText(), "-"+event, "")

	// The event is a key of YAML, JSON or TOML, outside a comment.
	asKey := regexp.MustCompile(`(?m)^[^#\n]*\b` + event + `["']?\s*[:.\]]`)
	return asKey.MatchString(text)
}

// lefthookScript returns where lefthook looks for our script, which the setting source_dir_local may change.
func (j *job) lefthookScript(event string) string {
	sourceDir := regexp.MustCompile(`(?m)^\s*"?source_dir_local"?\s*[:=]\s*["']?([^"'\s]+)`)

	dir := filepath.Dir(lefthookExtension)
	if match := sourceDir.FindStringSubmatch(j.lefthookText()); match != nil && filepath.IsLocal(match[1]) {
		dir = match[1]
	}
	return filepath.Join(j.Top, dir, event, "provenance.sh")
}

// lefthookLocal returns the user's own configuration, or where it would be.
func (j *job) lefthookLocal() string {
	if paths := j.lefthookConfigs("lefthook-local"); len(paths) > 0 {
		return paths[0]
	}

	// Its name starts with a dot if the project's does.
	if paths := j.lefthookConfigs("lefthook"); len(paths) > 0 && filepath.Base(paths[0])[0] == '.' {
		return filepath.Join(j.Top, ".lefthook-local.yml")
	}
	return filepath.Join(j.Top, "lefthook-local.yml")
}

func (j *job) excludeFile() string { return filepath.Join(j.CommonDir, "info", "exclude") }

// joinLefthook has lefthook run our script for each of the events. It returns the files that hold our lines.
func (j *job) joinLefthook(events []string) (carriers []string, err error) {
	if len(events) == 0 {
		return nil, nil
	}

	local := j.lefthookLocal()
	extension := filepath.Join(j.Top, lefthookExtension)
	carriers = []string{local, extension}

	var config strings.Builder
	for _, event := range events {
		script := j.lefthookScript(event)
		if err := j.putBlock(script, shellLines(event, ""), 0o755); err != nil {
			return nil, err
		}
		carriers = append(carriers, script)
		fmt.Fprintf(&config, lefthookEntry, event, event == prePush)
	}

	// An agent's "git add -A" must not commit them.
	var ignored strings.Builder
	for _, path := range carriers {
		ignored.WriteString(filepath.ToSlash(strings.TrimPrefix(path, j.Top)) + "\n")
	}

	err = errors.Join(
		j.putBlock(extension, config.String(), 0o644),
		j.putBlock(j.excludeFile(), ignored.String(), 0o644),
	)
	if err != nil {
		return nil, err
	}
	return append(carriers, j.excludeFile()), j.extendLefthookLocal(local)
}

// extendLefthookLocal makes the user's own configuration name our file.
func (j *job) extendLefthookLocal(local string) error {
	text, err := files.ReadOptional(local)
	if err != nil || strings.Contains(text, lefthookExtension) {
		return err
	}

	// A line cannot be added to YAML that has the key already, or that is written in braces.
	takesNoLine := regexp.MustCompile(`(?m)^\x{feff}?(extends\s*:|\{)`)
	if !isYAML(local) || takesNoLine.MatchString(text) {
		return hint.Wrap(fmt.Errorf("lefthook runs this repository's hooks, and %s needs an edit by hand", local),
			"add %q to its list \"extends\", then run 'provenance setup' again", lefthookExtension)
	}
	return j.putBlock(local, "extends: ["+lefthookExtension+"]\n", 0o644)
}

// lefthookRuns reports whether lefthook's configuration leads to our script for the event.
func (j *job) lefthookRuns(event string) bool {
	config, _ := files.ReadOptional(filepath.Join(j.Top, lefthookExtension)) // unreadable for lefthook too
	return strings.Contains(j.lefthookText(), lefthookExtension) && strings.Contains(config, "\n"+event+":")
}

// leaveLefthook undoes joinLefthook, but for the files to keep.
func (j *job) leaveLefthook(ctx context.Context, keep []string) error {
	// Each file goes before those that it names, so that lefthook never meets a missing one.
	paths := []string{j.lefthookLocal(), filepath.Join(j.Top, lefthookExtension)}
	for _, event := range commonEvents() {
		paths = append(paths, j.lefthookScript(event))
	}
	paths = slices.DeleteFunc(append(paths, j.excludeFile()), func(path string) bool {
		return slices.Contains(keep, path) || !hasBlock(path)
	})

	var problems []error
	for _, path := range paths {
		problems = append(problems, j.dropBlock(ctx, path))
	}

	for _, path := range slices.Backward(paths) {
		if !files.Exists(path) {
			_ = os.Remove(filepath.Dir(path)) // it stays unless it is empty
		}
	}
	return errors.Join(problems...)
}
