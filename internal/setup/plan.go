package setup

import (
	"context"
	"errors"
	"slices"

	"provenance/internal/git"
)

// Plan is what a set-up would turn on.
type Plan struct {
	// Repository is the top of the worktree, or empty outside a repository.
	Repository string
	// Global is true if other repositories get the hooks too: all of them, or with a Template, those cloned later.
	Global   bool
	Template string
	// TemplateLacksPush says that those clones get no pre-push hook, since Git LFS needs its place.
	TemplateLacksPush  bool
	Events             []string
	Extensions, Skills []string
	// Archives is true if sessions are archived after each commit and push.
	Archives bool
}

// Plan says what [Installation.Install] would set up, and changes nothing.
func (s Installation) Plan(ctx context.Context) (Plan, error) {
	j, err := s.start(ctx)
	if err != nil {
		return Plan{}, err
	}

	plan := Plan{Repository: j.Top, Global: s.Global, Events: j.events(ctx), Archives: j.archives(ctx)}
	for _, extension := range j.extensions() {
		plan.Extensions = append(plan.Extensions, extension.Path)
	}
	for _, home := range j.skillHomes() {
		plan.Skills = append(plan.Skills, home.file().path)
	}

	if s.Global && !j.version.HasConfigHooks() {
		plan.Template, err = j.template(ctx)
		plan.TemplateLacksPush = !slices.Contains(j.templateEvents(ctx), prePush)
	}
	return plan, err
}

// CoversEveryRepository reports whether a global installation stamps commits in a repository that has no hook files.
func (s Installation) CoversEveryRepository(ctx context.Context) (bool, error) {
	j, err := s.start(ctx)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return false, err
	}

	command, err := readConfig(ctx, j.repo, "--global", configSection(prepareCommitMsg)+".command")
	return command != "" && j.version.HasConfigHooks(), err
}
