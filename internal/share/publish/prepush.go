package publish

import (
	"context"
	"slices"
	"strings"

	"provenance/internal/git"
)

// Push is what git tells a pre-push hook.
type Push struct {
	// Remote is a name or a URL, and URL is where it leads.
	Remote, URL string
	// Updates have an empty Old for a new ref, and an empty New for one that is deleted.
	Updates []git.Update
	// Commits are those that were new to the remote before the push.
	Commits []string
}

// ParseUpdates reads the input of a pre-push hook.
func ParseUpdates(input string) []git.Update {
	var updates []git.Update
	for line := range strings.Lines(input) {
		// The first field is what the user typed, and may have spaces.
		if fields := strings.Fields(line); len(fields) >= 4 {
			last := fields[len(fields)-3:]
			updates = append(updates, git.Update{New: objectID(last[0]), Ref: last[1], Old: objectID(last[2])})
		}
	}
	return updates
}

// objectID returns "" for the zeros that stand for no object, and for whatever git could take for an option.
func objectID(word string) string {
	if !git.IsWholeID(word) || strings.Trim(word, "0") == "" {
		return ""
	}
	return word
}

// objects returns what the refs are to point at, and what they pointed at before.
func (p Push) objects() (tips, bases []string) {
	for _, update := range p.Updates {
		tips = append(tips, update.New)
		bases = append(bases, update.Old)
	}
	return distinctIDs(tips), distinctIDs(bases)
}

func distinctIDs(ids []string) []string {
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

// BeforePush notes what a git process is about to push. It publishes nothing, since the push may be
// a dry run, and another hook or the remote may yet refuse it.
func BeforePush(ctx context.Context, repo git.Repo, notes PushNotes, process int, push Push) error {
	push.Updates = slices.DeleteFunc(slices.Clone(push.Updates), func(update git.Update) bool { return update.New == "" })

	if tips, bases := push.objects(); len(tips) > 0 {
		known := append([]string{"--not", "--remotes=" + push.Remote + "/*"}, bases...)
		out, err := repo.Output(ctx, slices.Concat([]string{"rev-list", "--ignore-missing"}, tips, known, []string{"--"})...)
		if err != nil {
			return err
		}
		push.Commits = strings.Fields(string(out))
	}
	return notes.add(process, push)
}

// addressOf returns the remote's name if that stands for this push alone, so that its settings apply, or else the URL.
func (s *Sharer) addressOf(push Push) string {
	if s.setup.PushesToSeveral(push.Remote) {
		return push.URL
	}
	return push.Remote
}

// goesToDestination tries the name too, since git gives the hook a URL after it has applied url.BASE.insteadOf.
func (s *Sharer) goesToDestination(push Push) bool {
	url := s.Terms().URL
	return git.SameURL(push.URL, url) || git.SameURL(s.pushURL(s.addressOf(push)), url)
}
