package triage

import (
	"cmp"
	"context"
	"strings"

	"provenance/internal/parse/cilog"
	"provenance/internal/session/activity"
	"provenance/sessionstore"
)

// shownFailures has, by session and step, the name of the log's failure that a check showed.
type shownFailures map[*sessionstore.Session]map[int64]string

// A failureFinder looks for the failures of a log in the output of sessions' checks.
type failureFinder struct {
	failures []cilog.Failure
	files    *cilog.Files
	// shown has the sessions that have been read so far.
	shown shownFailures
}

func newFailureFinder(failures []cilog.Failure, files *cilog.Files) failureFinder {
	return failureFinder{failures, files, shownFailures{}}
}

// shownIn goes back to the transcripts that have a failed check, since a check keeps only a summary.
func (f failureFinder) shownIn(ctx context.Context, store *sessionstore.Store, tree activity.Tree) shownFailures {
	for _, session := range tree {
		failed := map[int64]bool{}
		for _, check := range session.Checks {
			if check.Outcome == activity.Failed {
				failed[check.Seq] = true
			}
		}
		isRead := f.shown[&session.Session] != nil
		if isRead || len(failed) == 0 || len(f.failures) == 0 {
			continue
		}

		shown := map[int64]string{}
		for event, err := range store.Events(ctx, session.ID) {
			if err == nil && failed[event.Seq] { // the link's warnings have the cause of an error
				shown[event.Seq] = f.firstIn(event.Output)
			}
		}
		f.shown[&session.Session] = shown
	}
	return f.shown
}

// firstIn names the first failure of the log that output has too, or returns "".
func (f failureFinder) firstIn(output string) string {
	seen, _ := cilog.Parse(strings.NewReader(output), f.files) // output that cannot be read shows no failure
	for _, here := range seen.Failures {
		for _, there := range f.failures {
			if IsSameFailure(here, there) {
				return cmp.Or(there.Test, there.File)
			}
		}
	}
	return ""
}

// IsSameFailure reports whether two outputs, which may be in different formats, tell of the same failure.
func IsSameFailure(a, b cilog.Failure) bool {
	if a.Test == "" || b.Test == "" {
		return a.Message == b.Message && a.Message != ""
	}

	// A JUnit file may name a test without its class, or with other marks between the parts.
	isSeparator := func(r rune) bool { return strings.ContainsRune(" .:›>", r) }
	name := func(f cilog.Failure) string { return " " + strings.Join(strings.FieldsFunc(f.Test, isSeparator), " ") }
	return strings.HasSuffix(name(a), name(b)) || strings.HasSuffix(name(b), name(a))
}
