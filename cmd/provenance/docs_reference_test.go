//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const generatedNote = "<!-- Written by 'go generate ./cmd/provenance'. Change the help in the code, not this page. -->\n\n"

func TestTheReferenceIsCurrent(t *testing.T) {
	wantPage(t, "../../docs/reference/commands.md", commandsPage(newRootCommand(&app{})))
	wantPage(t, "../../docs/reference/settings.md", settingsPage())
}

func commandsPage(root *cobra.Command) string {
	var all []*cobra.Command
	for _, group := range root.Groups() {
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && cmd.IsAvailableCommand() {
				all = append(append(all, cmd), cmd.Commands()...)
			}
		}
	}

	// A flag that means the same in several commands is explained once.
	uses := map[string]int{}
	common := flagItems(root)
	for _, cmd := range all {
		for _, item := range flagItems(cmd) {
			if uses[item]++; uses[item] == 3 {
				common = append(common, item)
			}
		}
	}

	var sections []string
	for _, cmd := range all {
		sections = append(sections, commandSection(cmd, common))
	}
	return generatedNote + "# Commands\n\n" +
		"`provenance help COMMAND` adds examples, and `provenance completion SHELL` prints the completions for " +
		"bash, zsh, fish or PowerShell.\n[Conventions](conventions.md) explains the arguments and exit codes.\n\n" +
		"## Common flags\n\nEvery command takes `-C`. The others are named under the commands that take them.\n\n" +
		strings.Join(common, "") + strings.Join(sections, "")
}

func commandSection(cmd *cobra.Command, common []string) string {
	var own, commonFlags []string
	for _, item := range flagItems(cmd) {
		if slices.Contains(common, item) {
			commonFlags = append(commonFlags, regexp.MustCompile(`--[a-z-]+`).FindString(item))
		} else {
			own = append(own, item)
		}
	}

	list := strings.Join(own, "")
	if len(commonFlags) > 0 {
		list += "- `" + strings.Join(commonFlags, "`, `") + "`\n"
	}

	name := strings.TrimPrefix(cmd.CommandPath(), "provenance ")
	usage := strings.Replace(cmd.UseLine(), " [flags]", "", 1)
	section := fmt.Sprintf("\n## %s\n\n`%s`\n\n%s\n\n%s", name, usage, asMarkdown(cmp.Or(cmd.Long, cmd.Short+".")), list)
	return strings.TrimRight(section, "\n") + "\n"
}

// flagItems returns an item of a Markdown list for each of a command's own flags.
func flagItems(cmd *cobra.Command) (items []string) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		spelling := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			spelling = "-" + flag.Shorthand + ", " + spelling
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			usage += " (default: " + flag.DefValue + ")"
		}

		if !flag.Hidden {
			items = append(items, fmt.Sprintf("- `%s`: %s\n", spelling, asMarkdown(usage)))
		}
	})
	return items
}

func settingsPage() string {
	rows := map[bool]string{}
	for _, s := range knownSettings {
		rows[s.isManaged] += fmt.Sprintf("| `%s` | %s |\n", strings.Join(s.spellings(), "`, `"), asMarkdown(s.help))
	}

	const heading = "\n\n| setting | meaning |\n|---|---|\n"
	return generatedNote + "# Settings\n\n" + asMarkdown(ownSettingsHelp) + heading + rows[false] +
		"\n" + asMarkdown(managedSettingsHelp) + heading + rows[true]
}

// asMarkdown sets the quoted commands, flags and variables of a help text as code.
func asMarkdown(help string) string {
	code := regexp.MustCompile(`'(?:provenance|git|gh|glab)\s[^']*'|--[a-z][a-z-]*|\b[A-Z]+_[A-Z_]+\b`)
	return code.ReplaceAllStringFunc(help, func(text string) string { return "`" + strings.Trim(text, "'") + "`" })
}

func TestEverySettingThatTheCodeReadsIsListed(t *testing.T) {
	read := regexp.MustCompile(`(?:settings\[|settings\.(?:Value|Paths)\(|\.configured?\((?:ctx, )?|Setting = "provenance\.)"?(\w+)"`)

	found := map[string]bool{}
	err := filepath.WalkDir("../../internal", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			for _, match := range read.FindAllStringSubmatch(readFile(t, path), -1) {
				found[strings.ToLower(match[1])] = true
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	for _, s := range knownSettings {
		if s.name != "" && !found[strings.ToLower(s.name)] {
			t.Errorf("nothing reads provenance.%s", s.name)
		}
		delete(found, strings.ToLower(s.name))
	}
	for name := range found {
		t.Errorf("settings.go lacks provenance.%s", name)
	}
}
