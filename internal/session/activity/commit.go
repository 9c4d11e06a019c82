package activity

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
	"provenance/internal/git"
	"provenance/internal/parse/shell"
	"provenance/transcript"
)

// unbounded is the last second of a call that has no result.
const unbounded = math.MaxInt64

// CommitCall is a call that ran a command that can make a new commit.
type CommitCall struct {
	Step
	Command string
	// Directory is where git ran.
	Directory string
	// Last is the last second of its span, which begins with its Step.
	Last   int64
	CallID string
	Copied bool
	// Succeeded is false for a call that failed or has no result.
	Succeeded bool
	Failed    bool

	// Commits is true for "git commit" and its like, and false if it only ran "git merge" or "git pull".
	Commits bool
	// Reuses is true if it makes a commit out of one that exists, or out of its message.
	Reuses bool
	// Replays is true if it also ran a command that makes others' commits anew, such as "git rebase".
	Replays bool

	// Subjects are those of the messages that the command spells out.
	Subjects []string
	// Announced holds git's own "[branch hash] subject" lines, and Hashes every hash in the output.
	Announced []Announcement
	Hashes    []string
	// AnnouncedAll is true when git announced a commit for each time that the command runs it.
	AnnouncedAll bool
}

// Announcement is the line with which git reports a new commit.
type Announcement struct{ Hash, Subject string }

// Holds reports whether the call was running in a second.
func (c CommitCall) Holds(second int64) bool { return c.Time/1000 <= second && second <= c.Last }

var (
	announcementLine = lazy.Regexp(`(?m)^\[[^\]\n]+ ([0-9a-f]{4,64})\] (.*)`)
	hashWord         = lazy.Regexp(`\b[0-9a-f]{7,64}\b`)
)

const maxHashes = 1000

func (r *Recorder) newCommitCall(event transcript.Event, commands []shell.Command) (CommitCall, bool) {
	var call CommitCall
	runs := 0
	for _, command := range commands {
		if call.read(event, command, r.Edits) {
			runs++
		}
	}
	if runs == 0 {
		return call, false
	}

	call.Announced = Announcements(event.Output)
	if len(call.Announced) == 0 && runs == 1 && foundNothing(event) {
		return call, false
	}
	call.AnnouncedAll = len(call.Announced) >= runs
	for _, hash := range hashWord().FindAllString(event.Output, maxHashes) {
		call.Hashes = append(call.Hashes, strings.Clone(hash))
	}

	call.Command = cut(event.Command, maxCommandBytes)
	call.CallID = event.CallID
	call.Copied = event.Copied
	call.Failed = event.Failed
	call.Succeeded = !event.Failed && !event.Running()
	call.Last = event.EndTime / 1000
	if event.Running() {
		call.Last = unbounded
	}
	return call, true
}

// Announcements returns the commits that git reports in output.
func Announcements(output string) []Announcement {
	var all []Announcement
	for _, match := range announcementLine().FindAllStringSubmatch(output, maxHashes) {
		all = append(all, Announcement{strings.Clone(match[1]), strings.Clone(strings.TrimSpace(match[2]))})
	}
	return all
}

// read notes what one command of the call does, and reports whether it can make a new commit.
// Replays cannot: they are never credited to whoever runs them.
func (c *CommitCall) read(event transcript.Event, command shell.Command, edits []Edit) bool {
	subcommand, args, dir := command.Git()
	if command.Program() == "omp" && len(command.Args) > 1 && command.Args[1] == "commit" {
		subcommand = "commit"
	}

	c.Replays = c.Replays || words.Has("rebase cherry-pick am pull", subcommand)
	if !words.Has("commit revert merge pull", subcommand) || slices.Contains(args, "--dry-run") {
		return false
	}

	c.Commits = c.Commits || subcommand == "commit" || subcommand == "revert"
	c.Reuses = c.Reuses || slices.Contains(args, "--amend") || slices.Contains(args, "--no-edit")
	c.Directory = shell.Resolve(shell.Resolve(event.Directory, command.Dir), dir)
	if message, given := messageIn(args, cmp.Or(messageFile(args, c.Directory, edits), command.Input)); given {
		c.Subjects = append(c.Subjects, cut(git.SubjectOf(message), maxCommandBytes))
	}
	return true
}

// messageFile returns the text of the file that -F names, if the session wrote it whole.
func messageFile(args []string, directory string, edits []Edit) string {
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "-F" || arg == "--file" })
	if at < 0 || at+1 == len(args) {
		return ""
	}

	// The same call may go on to remove it.
	file := shell.Resolve(directory, args[at+1])
	for _, edit := range slices.Backward(edits) {
		if edit.Path == file && edit.Op == transcript.Write {
			return edit.New
		}
		if edit.Path == file && edit.Op != transcript.Delete {
			break
		}
	}
	return ""
}

// messageIn returns the first paragraph that the arguments of git commit give.
func messageIn(args []string, input string) (string, bool) {
	for i, arg := range args {
		next := ""
		if i+1 < len(args) {
			next = args[i+1]
		}

		// Options without a value may be bundled before the m, as in -am.
		letters, attached, hasM := strings.Cut(arg, "m")
		isBundle := hasM && strings.HasPrefix(letters, "-") && strings.Trim(letters[1:], "aqsvne") == ""

		switch {
		case strings.HasPrefix(arg, "--message="):
			return strings.TrimPrefix(arg, "--message="), true
		case arg == "--message":
			return next, true
		case isBundle:
			return cmp.Or(attached, next), true
		}
	}
	return input, input != ""
}

// foundNothing reports whether git declined to commit. git status says the same words after a commit that worked.
func foundNothing(event transcript.Event) bool {
	refusals := []string{"\nnothing to commit", "\nnothing added to commit", "\nno changes added to commit"}
	says := func(words string) bool { return strings.Contains(event.Output, words) }
	return !strings.Contains(event.Command, "status") && slices.ContainsFunc(refusals, says)
}
