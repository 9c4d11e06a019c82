// Installed by `provenance install`, and removed by `provenance uninstall`. Edits are overwritten.
//
// Tells the commands that opencode 1.x starts which session they belong to, so that a git hook can
// name it. 2.x sets the same variable by itself, but loads this directory too, and calls setup.

interface Shell {
	/** Absent for a terminal that the user opened. */
	sessionID?: string;
}

export default {
	id: "provenance",
	server: async () => ({
		"shell.env": async (shell: Shell, output: { env: Record<string, string> }): Promise<void> => {
			if (shell.sessionID) output.env.OPENCODE_SESSION_ID = shell.sessionID;
		},
	}),
	setup(): void {},
};
