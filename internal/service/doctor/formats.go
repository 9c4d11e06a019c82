package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"provenance/internal/setup"
	"provenance/sessionstore"
)

// sampledSessions is how many of each agent's newest sessions are read. A new release of an agent shows in those.
const sampledSessions = 20

// checkFormats warns of each release of an agent whose transcripts have parts that are not understood.
// A store that cannot be read is left to the other checks.
func (d doctor) checkFormats(ctx context.Context) []setup.Finding {
	store, err := d.Store()
	if err != nil || store.Refresh(ctx) != nil {
		return nil
	}

	var findings []setup.Finding
	for _, name := range store.Agents() {
		newest, _ := store.List(ctx, sessionstore.Query{Agent: name, Limit: sampledSessions})
		byVersion := gapsIn(ctx, store, newest.Data)

		for _, version := range slices.Sorted(maps.Keys(byVersion)) {
			findings = append(findings, byVersion[version].finding(name, version, len(newest.Data)))
		}
	}
	return findings
}

// gaps counts the rows and calls that may hide an edit or a command.
type gaps struct {
	count int
	// session and seq name an example.
	session string
	seq     int64
}

func gapsIn(ctx context.Context, store *sessionstore.Store, sessions []sessionstore.Session) map[string]gaps {
	byVersion := map[string]gaps{}
	for _, session := range sessions {
		for event := range store.Events(ctx, session.ID) {
			if event.Copied || (!event.Unknown && !event.Unreadable()) {
				continue
			}

			found := byVersion[session.Metadata.Version]
			if found.count++; found.count == 1 {
				found.session = session.ID
				found.seq = event.Seq
			}
			byVersion[session.Metadata.Version] = found
		}
	}
	return byVersion
}

func (g gaps) finding(agent, version string, sampled int) setup.Finding {
	what := "rows or calls are"
	if g.count == 1 {
		what = "row or call is"
	}
	where := fmt.Sprintf("its %d newest sessions", sampled)
	if sampled == 1 {
		where = "its only session"
	}

	return setup.Finding{
		Check: "format", Subject: agent, Status: setup.Warning,
		Detail: fmt.Sprintf("%s: %d %s not understood in %s, and may hide an edit or a command",
			strings.TrimSpace(agent+" "+version), g.count, what, where),
		Fix: fmt.Sprintf("upgrade provenance; step %d of 'provenance transcript %s' is one", g.seq, g.session),
	}
}
