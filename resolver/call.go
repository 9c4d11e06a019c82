package resolver

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"provenance/internal/git"
	"provenance/sessionstore"
	"provenance/transcript"
)

// committingCall is a call that ran a command that commits, at the time of a commit in question.
type committingCall struct {
	Step
	session *sessionstore.Session
	event   transcript.Event
	// first and last are the seconds of its span. Without a result, last is unbounded.
	first, last int64
	// commits is true for "git commit" and its like, and merges for "git merge" and "git pull".
	commits, merges bool
	// givesMessage is true when the command spells out a message.
	givesMessage bool
	// announced holds git's own "[branch hash] subject" lines, and hashes every hash in the output.
	announced []announcement
	hashes    []string
	// announcedAll is true when git announced a commit for each time that the command runs it.
	announcedAll bool
}

type announcement struct{ hash, subject string }

var (
	messageOption = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[\s'"](?:-[aqsvn]*m|--message)[\s='"]|<<`)
	})
	announcementLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\[[^\]\n]+ ([0-9a-f]{4,64})\] (.*)`)
	})
	hashWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[0-9a-f]{7,64}\b`) })
)

func newCommittingCall(step Step, event transcript.Event, commitSeconds []int64) (committingCall, bool) {
	call := committingCall{Step: step, first: event.Time / 1000, last: event.EndTime / 1000}
	if event.Running() {
		call.last = math.MaxInt64
	}
	if i, _ := slices.BinarySearch(commitSeconds, call.first); i == len(commitSeconds) || commitSeconds[i] > call.last {
		return call, false
	}
	verbs := committingVerbs(event.Command)
	for _, verb := range verbs {
		merges := verb == "merge" || verb == "pull"
		call.commits, call.merges = call.commits || !merges, call.merges || merges
	}
	if !call.commits && !call.merges {
		return call, false
	}
	call.givesMessage = messageOption().MatchString(event.Command)
	for _, match := range announcementLine().FindAllStringSubmatch(event.Output, -1) {
		call.announced = append(call.announced, announcement{strings.Clone(match[1]), strings.Clone(strings.TrimSpace(match[2]))})
	}
	if len(call.announced) == 0 && len(verbs) == 1 && foundNothing(event) {
		return call, false
	}
	call.announcedAll = len(call.announced) >= len(verbs)
	for _, hash := range hashWord().FindAllString(event.Output, 1000) {
		call.hashes = append(call.hashes, strings.Clone(hash))
	}
	event.Output, event.Edits = "", nil
	call.event = event
	return call, true
}

// foundNothing reports whether git declined to commit. git status says the same words after a commit that worked.
func foundNothing(event transcript.Event) bool {
	return !strings.Contains(event.Command, "status") &&
		slices.ContainsFunc([]string{"\nnothing to commit", "\nnothing added to commit", "\nno changes added to commit"}, func(words string) bool {
			return strings.Contains(event.Output, words)
		})
}

// reuses reports whether the call makes a new commit out of one that exists, or of its message.
func (c committingCall) reuses() bool {
	return strings.Contains(c.event.Command, "--amend") || strings.Contains(c.event.Command, "--no-edit")
}

func (c committingCall) holds(second int64) bool { return c.first <= second && second <= c.last }

// proof returns what ties the call to the commit, or "". Which proofs count is the caller's to say.
func (c committingCall) proof(commit git.Commit) Proof {
	if !c.holds(commit.AuthorTime.Unix()) && !c.holds(commit.CommitTime.Unix()) || !c.commits && len(commit.Parents) < 2 {
		return ""
	}
	isCommit := func(hash string) bool { return strings.HasPrefix(commit.SHA, hash) }
	if slices.ContainsFunc(c.announced, func(a announcement) bool { return isCommit(a.hash) }) {
		return ByHash
	}
	hasSubject := c.announces(commit.Subject) || !c.announcedAll && quotes(c.event.Command, commit.Subject)
	// A call that says it made some other commit may well go on to print this one, as git log does.
	madeAnother := !hasSubject && (c.givesMessage || len(c.announced) > 0)
	switch {
	case madeAnother:
		return ""
	case slices.ContainsFunc(c.hashes, isCommit) && c.commits:
		return ByHash
	case hasSubject:
		return BySubject
	case c.event.Failed:
		return ""
	}
	return ByTrailer
}

func (c committingCall) announces(subject string) bool {
	return slices.ContainsFunc(c.announced, func(a announcement) bool { return a.subject == subject })
}

// succeeded reports whether the call is known to have made a commit with this subject. A call that
// was refused or interrupted made none, though a person may then have used its message.
func (c committingCall) succeeded(subject string) bool {
	return !c.event.Failed && !c.event.Running() || c.announces(subject)
}
