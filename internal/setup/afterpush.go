package setup

import (
	"context"
	"errors"
	"path/filepath"

	"provenance/internal/git"
)

// Snapshots are published from the reference-transaction hook, the only one that git runs after a push.
// Git also runs it several times for each commit and each fetched ref. So only a repository that shares has it,
// and its script starts no program unless pre-push has left a note.

// pushNotePrefix, with git's process id or 0, names that note in the git directory. Installed hooks fix it for good.
const pushNotePrefix = "PROVENANCE_PUSH."

// endsPush is sh that succeeds if the transaction may be the end of a noted push, or if the hook is probed.
const endsPush = `{ [ -n "${` + probeVariable + `-}" ] || { [ "${1-}" = committed ] && { ` +
	`[ -e "${GIT_DIR:-.git}/` + pushNotePrefix + `$PPID" ] || [ -e "${GIT_DIR:-.git}/` + pushNotePrefix + `0" ]; }; }; }`

// PushNotePrefix returns the path of a note that the script looks for, but for the process id at its end.
func PushNotePrefix(ctx context.Context, repo git.Repo) (string, error) {
	gitDir, err := repo.Line(ctx, "rev-parse", "--absolute-git-dir")
	return filepath.Join(gitDir, pushNotePrefix), err
}

// FollowSharing gives the repository the hook that publishing needs, or takes it away, as sharing is now on or off.
func (s Installation) FollowSharing(ctx context.Context) ([]Change, error) {
	j, err := s.start(ctx)
	if err != nil {
		return nil, err
	}
	err = j.followSharing(ctx)
	return j.noteTracked(ctx), err
}

func (j *job) isSharing(ctx context.Context) bool {
	since, _ := readConfig(ctx, j.repo, "provenance.shareSince") // git would have failed before
	return j.Top != "" && since != ""
}

func (j *job) followSharing(ctx context.Context) error {
	if j.Top == "" {
		return nil
	}
	binary, err := readConfig(ctx, j.repo, binarySetting)
	if err != nil {
		return err
	}

	local := *j
	local.Global = false
	local.Binary = "" // the script reads binarySetting, so it does nothing once that is gone
	defer func() { j.changes = local.changes }()

	switch r := j.routeOf(referenceTransaction); {
	case binary == "" || !j.isSharing(ctx):
		return errors.Join(local.removeConfigHook(ctx, referenceTransaction), local.removeAfterPushFiles(ctx))
	case j.version.HasConfigHooks():
		return errors.Join(local.addConfigHook(ctx, referenceTransaction), local.removeAfterPushFiles(ctx))
	case r.manager == lefthook:
		return nil // it would start our script through a process of its own, so the note would not be found
	default:
		return local.placeHook(referenceTransaction, r.carrier, "")
	}
}

func (j *job) removeAfterPushFiles(ctx context.Context) error {
	err := j.removeHook(ctx, resolved(filepath.Join(j.CommonDir, "hooks")), referenceTransaction, nil)
	if j.otherUserOf(ctx, j.Hooks) == "" {
		err = errors.Join(err, j.removeHook(ctx, j.Hooks, referenceTransaction, nil))
	}
	return err
}

// checkAfterPush only warns: without the hook, a process that waits for git to end publishes instead.
func (j *job) checkAfterPush(ctx context.Context) []Finding {
	if !j.isSharing(ctx) || j.routeOf(referenceTransaction).manager == lefthook {
		return nil
	}

	found := j.checkHook(ctx, referenceTransaction)
	if found.status != OK {
		found = warning("snapshots are published only after 'git push' has returned: "+found.detail, found.fix)
	}
	return []Finding{found.about("hook", referenceTransaction)}
}
