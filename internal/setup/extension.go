package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"provenance/hook"
	"provenance/internal/base/hint"
)

func extensionFile(extension hook.Extension) agentFile {
	return agentFile{
		path: extension.Path, content: string(extension.Content), mode: 0o600,
		mark: "`provenance install`", dirs: []string{filepath.Dir(extension.Path)},
	}
}

func (j *job) extensions() []hook.Extension {
	var extensions []hook.Extension
	for _, agent := range j.Agents {
		extensions = append(extensions, agent.Extensions()...)
	}
	return extensions
}

func (j *job) installExtensions(context.Context) error {
	for _, extension := range j.extensions() {
		switch err := j.writeAgentFile(extensionFile(extension)); {
		case errors.Is(err, errNotOurs):
			return hint.Wrap(fmt.Errorf("%s is not provenance's extension", extension.Path),
				"rename that file, then run 'provenance setup' again")
		case err != nil:
			return hint.Wrap(fmt.Errorf("install extension: %w", err),
				"without it that agent's commits are not stamped; make %s writable", filepath.Dir(extension.Path))
		}
	}
	return nil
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
	found := extensionFile(extension).check(Fault)
	if found.status != OK {
		return found
	}

	if rule := hidingRule(ctx, extension); rule != "" {
		dir, name := filepath.Split(extension.Path)
		return fault(fmt.Sprintf("%s does not load %s, because of %s", agent, extension.Path, rule),
			fmt.Sprintf("add the line '!%s' to %s", name, filepath.Join(dir, ".gitignore")))
	}
	return found
}
