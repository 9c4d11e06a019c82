package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"provenance/hook"
	"provenance/internal/base/files"
	"provenance/internal/base/hint"
)

// isOurs tells an extension of any release from a user's file of the same name.
func isOurs(text string) bool { return strings.Contains(text, "`provenance install`") }

func (j *job) extensions() []hook.Extension {
	var extensions []hook.Extension
	for _, agent := range j.Agents {
		extensions = append(extensions, agent.Extensions()...)
	}
	return extensions
}

func (j *job) installExtensions(context.Context) error {
	for _, extension := range j.extensions() {
		text, err := files.ReadOptional(extension.Path)
		switch {
		case err != nil, text == string(extension.Content):
		case text == "":
			err = j.recordUnless(files.Create(extension.Path, extension.Content, 0o600), "created", extension.Path)
		case isOurs(text):
			err = j.recordUnless(files.Rewrite(extension.Path, extension.Content), "updated", extension.Path)
		default:
			return hint.Wrap(fmt.Errorf("%s is not provenance's extension", extension.Path),
				"rename that file, then run 'provenance setup' again")
		}

		if err != nil {
			return hint.Wrap(fmt.Errorf("install extension: %w", err),
				"without it that agent's commits are not stamped; make %s writable", filepath.Dir(extension.Path))
		}
	}
	return nil
}

// removeExtensions leaves them to the last installation, since all of the user's repositories share them.
func (j *job) removeExtensions(ctx context.Context) error {
	user := j.otherUser(ctx)

	var problems []error
	for _, extension := range j.extensions() {
		text, _ := files.ReadOptional(extension.Path) // what cannot be read is not ours
		switch {
		case !isOurs(text):
		case user != "":
			j.keep(extension.Path, "it also serves "+user)
		default:
			problems = append(problems, j.recordUnless(os.Remove(extension.Path), "removed", extension.Path))
			_ = os.Remove(filepath.Dir(extension.Path)) // it stays unless it is empty
		}
	}
	return errors.Join(problems...)
}

func (j *job) checkExtensions(ctx context.Context) []Finding {
	var findings []Finding
	for _, agent := range j.Agents {
		for _, extension := range agent.Extensions() {
			findings = append(findings, checkExtension(ctx, agent.Name(), extension).about("extension", agent.Name()))
		}
	}
	return findings
}

func checkExtension(ctx context.Context, agent string, extension hook.Extension) verdict {
	path := extension.Path
	switch text, err := files.ReadOptional(path); {
	case err != nil:
		return fault(err.Error(), reinstall)
	case text == "":
		return fault(path+" is missing", reinstall)
	case text != string(extension.Content):
		return fault(path+" is not this release's", reinstall)
	}

	if rule := hidingRule(ctx, extension); rule != "" {
		nearestRules := filepath.Join(filepath.Dir(path), ".gitignore")
		return fault(fmt.Sprintf("%s does not load %s, because of %s", agent, path, rule),
			fmt.Sprintf("add the line '!%s' to %s", filepath.Base(path), nearestRules))
	}
	return works(path)
}
