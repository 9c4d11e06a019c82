package setup

import (
	"context"
	_ "embed"
	"path/filepath"
	"slices"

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

func (h SkillHome) file() agentFile {
	dir := filepath.Join(h.Dir, "provenance")
	return agentFile{
		path: filepath.Join(dir, "SKILL.md"), content: Skill, mode: 0o644,
		mark: "Written by `provenance setup`", dirs: []string{dir, h.Dir},
	}
}

// skillHomes returns those of the agents on this machine.
func (j *job) skillHomes() []SkillHome {
	return slices.DeleteFunc(slices.Clone(j.SkillHomes), func(home SkillHome) bool { return !home.HasAgent })
}

// skillSetting is true where the skill was asked for. Elsewhere it is not missed.
const skillSetting = "provenance.skill"

func (j *job) wantsSkill(ctx context.Context) bool {
	value, _ := readConfig(ctx, j.repo, skillSetting) // git would have failed before
	return git.IsTrue(value)
}

func (j *job) installSkills(ctx context.Context) error {
	if len(j.SkillHomes) > 0 && (j.Global || !j.wantsSkill(ctx)) {
		if err := j.set(ctx, skillSetting, "true"); err != nil {
			return err
		}
	}

	// Commits are stamped without the skill, so the installation continues, and its check warns.
	for _, home := range j.skillHomes() {
		if err := j.writeAgentFile(home.file()); err != nil {
			j.record("skipped", home.file().path, err.Error())
		}
	}
	return nil
}

func (j *job) checkSkills(ctx context.Context) (findings []Finding) {
	if !j.wantsSkill(ctx) {
		return nil
	}

	for _, home := range j.skillHomes() {
		findings = append(findings, home.file().check(Warning).about("skill", home.Agent))
	}
	return findings
}
