package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"provenance/internal/files"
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
	edited := os.Getenv("GIT_EDITOR") != ":" || source == "" || source == "template"
	left, err := commit{agents, messageFile, edited, source == "template"}.stamp(ctx)
	if len(left.Sessions) == 0 {
		return err
	}
	return errors.Join(err, left.leave(messageFile))
}

// CommitMsg does the work of git's hook of that name. It finishes what [PrepareCommitMsg] began, or
// does all of it for a program that commits without git and runs only this hook.
func CommitMsg(ctx context.Context, agents []Agent, messageFile string) error {
	if os.Getenv("GIT_EXEC_PATH") != "" && os.Getenv("GIT_INDEX_FILE") != "" {
		return finishPending(messageFile)
	}
	_, err := commit{agents: agents, messageFile: messageFile}.stamp(ctx)
	return err
}

// commit is a commit whose message is in a file of its git directory.
type commit struct {
	agents              []Agent
	messageFile         string
	edited, hasTemplate bool
}

// stamp adds the trailers that can be added now, and returns all that the commit must end up with.
func (c commit) stamp(ctx context.Context) (pending, error) {
	options := readCommitOptions()
	seen, err := observe(ctx, filepath.Dir(c.messageFile), options)
	if err != nil {
		return pending{}, err
	}
	namesSession := func(message string) bool { return len(c.sessionsIn([]byte(message))) > 0 }
	if err := seen.forgetAbandoned(ctx, namesSession); err != nil {
		return pending{}, err
	}

	decided := decide(seen.state)
	var carried []trailer.Session
	for _, message := range seen.messages[decided.carry] {
		carried = append(carried, c.sessionsIn([]byte(message))...)
	}
	own, warning := c.ownSessions(ctx, decided.stamp, carried)
	if len(own) > 0 {
		_ = git.NoteWorktree() // it matters only once the worktree is gone, and a push then names the cure
	}
	var sessions []trailer.Session
	for _, session := range slices.Concat(carried, own) {
		if !slices.Contains(sessions, session) {
			sessions = append(sessions, session)
		}
	}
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
	if c.hasTemplate {
		left.Template = []byte(trailer.Text(message, comments))
		return left, warning
	}
	if !decided.carry.combines() {
		// A replayed message that still names its sessions, wherever, stays as it is.
		named := c.sessionsIn(message)
		carried = slices.DeleteFunc(carried, func(session trailer.Session) bool { return slices.Contains(named, session) })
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
	isNew := func(session trailer.Session) bool { return !slices.Contains(carried, session) }
	if when == ifContentChanged && slices.ContainsFunc(own, isNew) {
		if changed, err := contentChanged(ctx); !changed {
			return nil, err
		}
	}
	return own, warning
}

func (c commit) sessionsIn(message []byte) []trailer.Session {
	names := make([]string, len(c.agents))
	for i, agent := range c.agents {
		names[i] = agent.Name()
	}
	var sessions []trailer.Session
	for _, mention := range trailer.Find(message, names) {
		sessions = append(sessions, mention.Session)
	}
	return sessions
}
