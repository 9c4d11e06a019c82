// Installed by `provenance install`, and removed by `provenance uninstall`. Edits are overwritten.
//
// Tells the commands that omp or pi starts which transcript they belong to, so that a git hook can
// name the session. It leaves the bash tool's `env` argument alone: newer omp releases reject it,
// and rewritten arguments are stored and sent back to the model.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";

interface Omp {
	getAgentDir(): string;
	settings: { getShellConfig(): { env: Record<string, string> } };
}

interface AgentEvent {
	toolName?: string;
	input?: { command?: string; pty?: boolean };
}

interface Context {
	hasUI: boolean;
	sessionManager: { getSessionFile(): string | undefined; getEntries(): { type: string }[] };
}

type Rewrite = { input: object } | undefined;

interface Api {
	/** Present under omp only. */
	pi?: Omp;
	on(name: string, handler: (event: AgentEvent, context: Context) => Rewrite): void;
}

const ROOT_NAME = /_[0-9a-f-]{16,}\.jsonl$/i;

function rootTranscript(context: Context, running: boolean): string | undefined {
	const file = context.sessionManager.getSessionFile();
	if (!file) return undefined;
	const own = resolve(file);
	// A subagent's transcript lies in the directory named after its parent's.
	let root = own;
	while (!ROOT_NAME.test(root) && existsSync(`${dirname(root)}.jsonl`)) root = `${dirname(root)}.jsonl`;
	if (ROOT_NAME.test(root)) return root;
	// Any other name is the user's choice, unless this is a subagent under --no-session. Once
	// a subagent is running, it has a session_init entry.
	const isRoot = running && !context.sessionManager.getEntries().some((entry) => entry.type === "session_init");
	return isRoot ? own : undefined;
}

// Nothing else would lead back to a transcript under --session-dir. omp 18 keeps such pointers too.
function leavePointer(agentDir: string, root: string): void {
	const stores = [join(agentDir, "sessions")];
	if (process.env.XDG_DATA_HOME) stores.push(join(process.env.XDG_DATA_HOME, "omp"));
	if (stores.some((store) => root.startsWith(store + sep))) return;
	const pointers = join(agentDir, "custom-session-files");
	const pointer = join(pointers, createHash("sha256").update(root).digest("hex").slice(0, 16));
	if (existsSync(pointer)) return;
	mkdirSync(pointers, { recursive: true });
	writeFileSync(pointer, root, { mode: 0o600 });
}

function publish(omp: Omp | undefined, root: string): void {
	if (!omp) {
		// pi tells its bash tool by itself, but not the user's `!` commands.
		process.env.PI_SESSION_FILE = root;
		process.env.PI_CODING_AGENT = "true";
		return;
	}
	// omp copies the environment for its shells only once. That copy goes first: if it cannot be
	// reached, no value is better than one that goes stale.
	omp.settings.getShellConfig().env.OMP_SESSION_FILE = root;
	process.env.OMP_SESSION_FILE = root;
}

// A pty call in omp's interactive UI sees neither environment, so its command gets the variable.
function rewritePty({ toolName, input }: AgentEvent, root: string): Rewrite {
	const prefix = `export OMP_SESSION_FILE='${root.replaceAll("'", `'\\''`)}'; `;
	if (toolName !== "bash" || !input?.pty || !input.command || input.command.startsWith(prefix)) return undefined;
	return { input: { ...input, command: prefix + input.command } };
}

export default function provenance(api: Api): void {
	for (const name of ["session_start", "session_switch", "tool_call", "user_bash"]) {
		api.on(name, (event, context) => {
			let rewrite: Rewrite;
			// A handler that throws would block the tool call.
			try {
				// Without a lasting transcript, what an enclosing agent handed down stays.
				const root = rootTranscript(context, !name.startsWith("session_"));
				if (!root) return undefined;
				publish(api.pi, root);
				if (api.pi && context.hasUI) rewrite = rewritePty(event, root);
				leavePointer(api.pi?.getAgentDir() ?? process.env.PI_CODING_AGENT_DIR ?? join(homedir(), ".pi", "agent"), root);
			} catch {}
			return rewrite;
		});
	}
}
