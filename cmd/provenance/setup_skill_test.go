package main

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"provenance/internal/setup"
)

func TestTheSkillIsShortAndNamesRealCommands(t *testing.T) {
	parts := strings.SplitN(setup.Skill, "---\n", 3)
	var always struct{ Name, Description string }
	if err := yaml.Unmarshal([]byte(parts[1]), &always); err != nil {
		t.Fatal(err)
	}

	// English has about four bytes to a token, and an agent adds the file's path.
	if size := len(always.Name + always.Description); always.Name != "provenance" || size < 50 || size > 280 {
		t.Errorf("every request carries %d bytes: %+v", size, always)
	}

	commands := 0
	for line := range strings.Lines(parts[2]) {
		if words, isCommand := strings.CutPrefix(line, "    provenance "); isCommand {
			commands++
			cmd, args, err := newRootCommand(&app{}).Find(strings.Fields(words))
			if err == nil {
				err = cmd.ParseFlags(args)
			}
			if err != nil || !cmd.HasParent() {
				t.Errorf("%s: %v", line, err)
			}
		}
	}
	if commands == 0 {
		t.Error("the skill has no command")
	}
}
