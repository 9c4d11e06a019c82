package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func init() { commands = append(commands, newSettingsTopic) }

// setting is a key of git's configuration under "provenance.", a variable of the environment, or both.
type setting struct {
	name, variable, help string
	// isManaged is true of the state that setup and share keep there.
	isManaged bool
}

var knownSettings = []setting{
	{name: "store", variable: "PROVENANCE_STORE",
		help: "Another directory or database with sessions. It may be repeated, and the variable adds a list like PATH."},
	{name: "check",
		help: "The first words of another command that runs tests, a build or a linter. It may be repeated."},
	{name: "exclude",
		help: "A pattern, as in .gitignore, of more files whose contents are redacted. It may be repeated."},
	{name: "remote", variable: "PROVENANCE_REMOTE",
		help: "The remote that has the snapshots. The default is the only remote, then the branch's, then origin. " +
			"The variable never redirects publishing."},
	{name: "recipient",
		help: "An age public key to encrypt snapshots for. It may be repeated."},
	{name: "identity", variable: "PROVENANCE_IDENTITY",
		help: "An age secret key that decrypts snapshots, or a file of such keys."},
	{name: "refPrefix", variable: "PROVENANCE_REFPREFIX",
		help: "Where snapshots go instead of refs/provenance/sessions/. " +
			"For a host that accepts only branches, use refs/heads/provenance/ and keep CI from building them."},
	{name: "timeout", variable: "PROVENANCE_TIMEOUT",
		help: "The seconds to wait for one exchange of snapshots. The default is 10 during a push, and otherwise 60."},
	{variable: passwordVariable,
		help: "The password of 'provenance serve'."},

	{name: "archive", isManaged: true,
		help: "True archives sessions after each commit and push. Set it to false to turn that off."},
	{name: "binary", isManaged: true, help: "The program that the hooks start."},
	{name: "skill", isManaged: true, help: "True makes doctor check the agents' skill."},
	{name: "shareSince", isManaged: true, help: "When sharing was turned on, in Unix seconds."},
	{name: "shareLinksSince", isManaged: true, help: "When you agreed to share for commits that name no session."},
	{name: "shareURL", isManaged: true, help: "The URL for which sharing was turned on."},
	{name: "shareApart", isManaged: true, help: "Whether that remote is only for snapshots."},
	{name: "sharePublicURL", isManaged: true, help: "The URL for which you gave --allow-public."},
	{name: "shareProposal", isManaged: true, help: "The fingerprint of the proposal that you accepted."},
}

const (
	ownSettingsHelp = `Settings come from git's configuration. Where one has a variable too, the variable takes precedence.
A tracked file can only propose settings, which 'provenance setup' shows and asks about.`
	managedSettingsHelp = `'provenance setup' and 'provenance share' write the following ones for you.`
)

// spellings are the names by which a user gives the setting.
func (s setting) spellings() (names []string) {
	if s.name != "" {
		names = append(names, "provenance."+s.name)
	}
	if s.variable != "" {
		names = append(names, s.variable)
	}
	return names
}

func isManagedSetting(name string) bool {
	return slices.ContainsFunc(knownSettings, func(s setting) bool { return s.isManaged && strings.EqualFold(s.name, name) })
}

// newSettingsTopic is a page of the help, since it has nothing to run.
func newSettingsTopic(*app) *cobra.Command {
	lists := map[bool]string{}
	for _, s := range knownSettings {
		lists[s.isManaged] += fmt.Sprintf("\n  %s\n      %s", strings.Join(s.spellings(), ", "), s.help)
	}

	return &cobra.Command{
		Use:   "settings",
		Short: "The git settings and environment variables",
		Long:  ownSettingsHelp + "\n" + lists[false] + "\n\n" + managedSettingsHelp + "\n" + lists[true],
	}
}
