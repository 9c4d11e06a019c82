// Installed by `provenance install`, and removed by `provenance uninstall`. Edits are overwritten.
//
// Tells the commands that Kilo starts which session they belong to, so that a git hook can name it.

interface Shell {
	/** Absent for a terminal that the user opened. */
	sessionID?: string;
}

export default {
	id: "provenance",
	server: async () => ({
		"shell.env": async (shell: Shell, output: { env: Record<string, string> }): Promise<void> => {
			if (shell.sessionID) output.env.KILO_SESSION_ID = shell.sessionID;
		},
	}),
};
