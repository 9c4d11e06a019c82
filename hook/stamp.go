package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"provenance/internal/base/files"
	"provenance/internal/git"
	"provenance/trailer"
)

// PrepareCommitMsg does the work of git's hook of that name, given its first two arguments. Like
// git's hooks, it runs at the top of the worktree. An error is for a warning: the message is whole.
func PrepareCommitMsg(ctx context.Context, agents []Agent, messageFile, source string) error {
	if err := files.RemoveOptional(pendingPath(messageFile)); err != nil {
		return err
	}

	// Git sets the editor to ":" when none will open, but so may the user.
	hasTemplate := source == "template"
	edited := os.Getenv("GIT_EDITOR") != ":" || source == "" || hasTemplate

	c := commit{agents: agents, messageFile: messageFile, edited: edited, hasTemplate: hasTemplate}
	left, err := c.stamp(ctx)
	if len(left.Sessions) == 0 {
		return err
	}
	return errors.Join(err, left.leave(messageFile))
}

// CommitMsg does the work of git's hook of that name. It finishes what [PrepareCommitMsg] began, or
// does all of it for a program that commits without git and runs only this hook.
func CommitMsg(ctx context.Context, agents []Agent, messageFile string) error {
	isUnderGit := os.Getenv("GIT_EXEC_PATH") != "" && os.Getenv("GIT_INDEX_FILE") != ""
	if isUnderGit {
		return finishPending(messageFile)
	}

	_, err := commit{agents: agents, messageFile: messageFile}.stamp(ctx)
	return err
}

// commit is a commit whose message is in a file of its git directory.
type commit struct {
	agents      []Agent
	messageFile string
	// edited is true if an editor will open on the message.
	edited bool
	// hasTemplate is true if the message so far is only the user's commit.template.
	hasTemplate bool
}

// stamp adds the trailers that can be added now, and returns all that the commit must end up with.
func (c commit) stamp(ctx context.Context) (pending, error) {
	options := readCommitOptions()
	seen, err := observe(ctx, gitDir(filepath.Dir(c.messageFile)), options)
	if err != nil {
		return pending{}, err
	}
	namesSession := func(message string) bool { return len(c.sessionsIn(message)) > 0 }
	if err := seen.forgetAbandoned(ctx, namesSession); err != nil {
		return pending{}, err
	}

	decided := decide(seen.state)
	carried := c.sessionsIn(seen.messages[decided.carry]...)
	own, warning := c.ownSessions(ctx, decided.stamp, carried)
	if len(own) > 0 {
		_ = git.NoteWorktree() // it matters only once the worktree is gone, and a push then names the fix
	}
	sessions := withoutRepeats(slices.Concat(carried, own))
	if len(sessions) == 0 {
		return pending{}, warning
	}

	message, err := files.Read(c.messageFile)
	if err != nil {
		return pending{}, err
	}
	comments, err := readComments(ctx, message, options.cleanup, c.edited || seen.folding)
	if err != nil {
		return pending{}, err
	}
	left := pending{Sessions: sessions, Comments: comments}

	// Git refuses a template that is unchanged, so its trailers wait for commit-msg.
	if c.hasTemplate {
		left.Template = []byte(trailer.Text(message, comments))
		return left, warning
	}

	// A replayed message that still names its sessions, wherever, stays as it is.
	if !decided.carry.combines() {
		named := c.sessionsIn(string(message))
		isNamed := func(session trailer.Session) bool { return slices.Contains(named, session) }
		carried = slices.DeleteFunc(carried, isNamed)
	}

	stamped := trailer.Add(message, slices.Concat(carried, own), comments)
	return left, errors.Join(warning, updateMessage(c.messageFile, message, stamped))
}

// ownSessions returns the sessions that run git, if they are to be credited.
func (c commit) ownSessions(ctx context.Context, when credit, carried []trailer.Session) ([]trailer.Session, error) {
	if when == never {
		return nil, nil
	}
	own, warning := identify(ctx, c.agents)

	// Comparing the content starts git, which is worth it only for a session that the commit lacks.
	isNew := func(session trailer.Session) bool { return !slices.Contains(carried, session) }
	if when == ifContentChanged && slices.ContainsFunc(own, isNew) {
		if changed, err := contentChanged(ctx); !changed {
			return nil, err
		}
	}
	return own, warning
}

// sessionsIn returns the sessions that the messages name, in order.
func (c commit) sessionsIn(messages ...string) []trailer.Session {
	names := make([]string, len(c.agents))
	for i, agent := range c.agents {
		names[i] = agent.Name()
	}

	var sessions []trailer.Session
	for _, message := range messages {
		for _, mention := range trailer.Find([]byte(message), names) {
			sessions = append(sessions, mention.Session)
		}
	}
	return sessions
}

func withoutRepeats(sessions []trailer.Session) []trailer.Session {
	var unique []trailer.Session
	for _, session := range sessions {
		if !slices.Contains(unique, session) {
			unique = append(unique, session)
		}
	}
	return unique
}
