package setup

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"provenance/internal/base/files"
	"provenance/internal/git"
)

// Skill tells an agent when to call which command. Until it is used, the model sees only its description.
//
//go:embed SKILL.md
var Skill string

// SkillHome is where an agent loads the user's skills from.
type SkillHome struct {
	Agent, Dir string
	// HasAgent is true if the agent is on this machine. No other gets the skill.
	HasAgent bool
}

func (h SkillHome) path() string { return filepath.Join(h.Dir, "provenance", "SKILL.md") }

// isOurSkill tells the skill of any release from a user's own of the same name.
func isOurSkill(text string) bool { return strings.Contains(text, "Written by `provenance setup`") }

// skills returns the files of the agents on this machine.
func (j *job) skills() (paths []string) {
	for _, home := range j.SkillHomes {
		if home.HasAgent {
			paths = append(paths, home.path())
		}
	}
	return paths
}

// skillSetting is true where the skill was asked for. Elsewhere it is not missed.
const skillSetting = "provenance.skill"

func (j *job) wantsSkill(ctx context.Context) bool {
	value, _ := readConfig(ctx, j.repo, skillSetting) // git would have failed before
	return git.IsTrue(value)
}

func (j *job) installSkills(ctx context.Context) error {
	if len(j.SkillHomes) > 0 && (j.Global || !j.wantsSkill(ctx)) {
		if err := j.applyConfig(ctx, "set", skillSetting, setting{skillSetting, "true"}); err != nil {
			return err
		}
	}

	for _, path := range j.skills() {
		text, err := files.ReadOptional(path)
		switch {
		case err != nil, text == Skill:
		case text == "":
			err = j.recordUnless(files.Create(path, []byte(Skill), 0o644), "created", path)
		case isOurSkill(text):
			err = j.recordUnless(files.Rewrite(path, []byte(Skill)), "updated", path)
		}

		// Commits are stamped without it, so the installation goes on, and its check warns.
		if err != nil {
			j.record("skipped", path, fmt.Sprint(err))
		}
	}
	return nil
}

// removeSkills leaves them to the last installation, as removeExtensions does.
func (j *job) removeSkills(ctx context.Context) (err error) {
	err = j.applyConfig(ctx, "unset", skillSetting, setting{key: skillSetting})
	user := j.otherUser(ctx)

	for _, home := range j.SkillHomes {
		path := home.path()
		text, _ := files.ReadOptional(path) // what cannot be read is not ours
		switch {
		case !isOurSkill(text):
		case user != "":
			j.keep(path, "it also serves "+user)
		default:
			err = errors.Join(err, j.recordUnless(os.Remove(path), "removed", path))
			_ = os.Remove(filepath.Dir(path)) // they stay unless they are empty
			_ = os.Remove(home.Dir)
		}
	}
	return err
}

func (j *job) checkSkills(ctx context.Context) (findings []Finding) {
	if !j.wantsSkill(ctx) {
		return nil
	}

	for _, home := range j.SkillHomes {
		if home.HasAgent {
			findings = append(findings, checkSkill(home.path()).about("skill", home.Agent))
		}
	}
	return findings
}

func checkSkill(path string) verdict {
	switch text, err := files.ReadOptional(path); {
	case err != nil:
		return warning(err.Error(), reinstall)
	case text == "":
		return warning(path+" is missing, so the agent does not know of provenance", reinstall)
	case !isOurSkill(text):
		return warning(path+" is not provenance's skill", "rename its directory, then "+reinstall)
	case text != Skill:
		return warning(path+" is not this release's", reinstall)
	default:
		return works(path)
	}
}
