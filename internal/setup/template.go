package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"provenance/internal/base/files"
	"provenance/internal/git"
)

// Before 2.54, git's only global hooks switch off each repository's own. But git copies a template
// into every new clone, and hooks that come that way are ordinary files, beside any others.

const templateSetting = "init.templateDir"

// ownTemplate is the template for a user who has none.
func ownTemplate() (string, error) { return files.StatePath("git-template") }

// userTemplate returns the template that the user's own configuration names, or "".
func (j *job) userTemplate(ctx context.Context) (string, error) {
	return readConfig(ctx, j.repo, "--global", "--includes", "--type=path", templateSetting)
}

// template returns the directory that gets our hooks.
func (j *job) template(ctx context.Context) (string, error) {
	dir, err := j.userTemplate(ctx)
	if dir != "" || err != nil {
		return dir, err
	}
	return ownTemplate()
}

// inTemplate returns a job whose hook files are those of a template, and belong to no repository.
func (j *job) inTemplate(dir string) *job {
	inside := *j
	inside.HookPaths = git.HookPaths{Hooks: filepath.Join(dir, "hooks")}
	return &inside
}

// templateEvents leaves pre-push and post-commit to Git LFS, which does not install its hooks in a clone that has one.
func (j *job) templateEvents(ctx context.Context) []string {
	filter, _ := readConfig(ctx, j.repo, "filter.lfs.clean") // git would have failed before
	return slices.DeleteFunc(j.events(ctx), func(event string) bool {
		return filter != "" && (event == prePush || event == postCommit)
	})
}

// installTemplate adds the hooks to the user's template, or else makes one and tells git of it.
func (j *job) installTemplate(ctx context.Context) error {
	if !j.Global || !j.NewClones {
		return nil
	}
	if j.version.HasConfigHooks() {
		return j.removeTemplate(ctx) // it would now run the hooks twice
	}

	chosen, err := j.userTemplate(ctx)
	if err != nil {
		return err
	}
	dir, err := j.template(ctx)
	if err != nil {
		return err
	}
	if chosen == "" && !files.Exists(dir) {
		if err := j.copySystemTemplate(ctx, dir); err != nil {
			return err
		}
	}

	inside := j.inTemplate(dir)
	for _, event := range j.templateEvents(ctx) {
		err = errors.Join(err, inside.placeHook(event, inside.routeOf(event).carrier, ""))
	}
	j.changes = inside.changes
	if err != nil || chosen != "" {
		return err
	}
	return j.set(ctx, templateSetting, dir)
}

// copySystemTemplate keeps for new clones all that they got before, such as an administrator's hooks.
func (j *job) copySystemTemplate(ctx context.Context, dir string) error {
	source, _ := readConfig(ctx, j.repo, "--system", "--type=path", templateSetting) // there may be no such file
	if source == "" {
		execPath, err := j.repo.Line(ctx, "--exec-path")
		if err != nil {
			return err
		}
		source = filepath.Join(execPath, "..", "..", "share", "git-core", "templates")
	}

	if !files.Exists(source) {
		return nil
	}
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		return errors.Join(fmt.Errorf("copy git's template %s: %w", source, err), os.RemoveAll(dir))
	}
	return nil
}

// removeTemplate leaves the hooks that clones already have. Without binarySetting they do nothing.
func (j *job) removeTemplate(ctx context.Context) error {
	if !j.Global {
		return nil
	}
	chosen, err := j.userTemplate(ctx)
	if err != nil {
		return err
	}
	own, err := ownTemplate()
	if err != nil {
		return err
	}

	if chosen != "" {
		inside := j.inTemplate(chosen)
		for _, event := range Events() {
			err = errors.Join(err, inside.removeHook(ctx, inside.Hooks, event, nil))
		}
		j.changes = inside.changes
	}
	if chosen != own || err != nil {
		return err
	}

	if err := j.set(ctx, templateSetting, ""); err != nil {
		return err
	}
	return j.recordUnless(os.RemoveAll(own), "removed", own)
}
