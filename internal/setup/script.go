package setup

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	prepareCommitMsg     = "prepare-commit-msg"
	commitMsg            = "commit-msg"
	postCommit           = "post-commit"
	prePush              = "pre-push"
	referenceTransaction = "reference-transaction"
)

// Events returns the git hooks that an installation may have.
func Events() []string { return append(commonEvents(), referenceTransaction) }

// commonEvents are the hooks that can serve all repositories. reference-transaction has afterpush.go to itself.
func commonEvents() []string { return []string{prepareCommitMsg, commitMsg, postCommit, prePush} }

func isEvent(name string) bool { return slices.Contains(Events(), name) }

// ExitRefused is how the program tells the pre-push script to stop the push. Any other failure lets git go on.
const ExitRefused = 77

// mayRefuseVariable is set by the scripts that know ExitRefused.
const mayRefuseVariable = "PROVENANCE_MAY_REFUSE"

// MayRefuse reports whether the script that started the program obeys [ExitRefused].
func MayRefuse() bool { return os.Getenv(mayRefuseVariable) != "" }

// With probeVariable set, a hook only shows that it reaches this program, and no other hook runs.
const (
	probeVariable = "PROVENANCE_PROBE"
	probeAnswer   = "provenance answers"
)

// AnswerProbe reports whether the hook was started only to see that it runs, and if so answers.
func AnswerProbe(stdout io.Writer) bool {
	if os.Getenv(probeVariable) == "" {
		return false
	}
	_, _ = fmt.Fprintln(stdout, probeAnswer) // the prober reports a missing answer
	return true
}

// pendingName is the file that package hook leaves beside the message. Installed hooks fix the name for good.
const pendingName = "PROVENANCE_PENDING"

// binarySetting holds the program's path where it is installed.
const binarySetting = "provenance.binary"

// shellCommand returns one line of sh that runs the program for event, once arguments are appended.
// It fails only to refuse a push, also under "set -eu". With no binary it is fit for a file that other
// people or repositories share: it does nothing unless binarySetting is set.
func shellCommand(event, binary string) string {
	var steps []string
	switch event {
	case prepareCommitMsg:
		steps = append(steps, skipFunction, `! provenance_skip "${1-}" || return 0`)
	case commitMsg:
		// Under git, prepare-commit-msg has done the work unless the message was written since.
		const pending = `"${1%/*}/` + pendingName + `"`
		steps = append(steps, `[ -z "${GIT_EXEC_PATH:+${GIT_INDEX_FILE-}}" ] || `+
			`{ [ -f `+pending+` ] && [ "$1" -nt `+pending+` ]; } || return 0`)
	case referenceTransaction:
		steps = append(steps, endsPush+" || return 0")
	}

	if binary == "" {
		steps = append(steps, `provenance_bin=$(git config `+binarySetting+`) || return 0`)
	} else {
		steps = append(steps, "provenance_bin="+shellQuote(filepath.ToSlash(binary)))
	}

	// A commit or a push runs several hooks, and one warning is enough.
	ifGone := "return 0"
	if event == prepareCommitMsg || event == prePush {
		warning := "provenance: the program is gone, so its " + event + " hook did nothing; install it again"
		ifGone = `{ echo "` + warning + `" >&2; return 0; }`
	}
	steps = append(steps, `[ -x "$provenance_bin" ] || provenance_bin=$(command -v provenance) || `+ifGone)

	start := `"$provenance_bin" hook ` + event + ` "$@" || `
	switch event {
	case prepareCommitMsg:
		// Stamping has no use for a second core, and Go starts sooner without it.
		start = `GOMAXPROCS=1 ` + startedAsVariable + `="$provenance_bin" ` + start + ":"
	case prePush:
		start = fmt.Sprintf(`%s=1 %s[ $? != %d ] || exit 1`, mayRefuseVariable, start, ExitRefused)
	default:
		start += ":"
	}
	body := strings.Join(append(steps, start), "; ")

	// No commit waits for the archive.
	if event == postCommit {
		return "provenance_run() { " + body + "; }; provenance_hook() { " +
			`if [ -n "${` + probeVariable + `-}" ]; then provenance_run; ` +
			`else provenance_run </dev/null >/dev/null 2>&1 & fi; }; provenance_hook`
	}
	return "provenance_hook() { " + body + "; }; provenance_hook"
}

// shellLines is shellCommand for the top of a script, which goes on with its arguments and input.
func shellLines(event, binary string) string {
	lines := shellCommand(event, binary) + ` "$@"` + "\n"
	if event == prePush || event == referenceTransaction {
		// Git's list of refs can be read only once, so it is kept, and made the input again for what follows.
		const input = " <<PROVENANCE\n$provenance_input\nPROVENANCE\n"
		lines = "provenance_input=$(command -p cat)\n" +
			`[ -z "$provenance_input" ] || exec` + input + lines +
			`[ -z "$provenance_input" ] || exec` + input
	}
	if event == referenceTransaction {
		lines = "if " + endsPush + "; then\n" + lines + "fi\n"
	}

	// A probe must not run the user's own hook.
	return lines + `[ -z "${` + probeVariable + `-}" ] || exit 0` + "\n"
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
