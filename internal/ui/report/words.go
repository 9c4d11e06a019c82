package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"provenance/internal/diagnose/triage"
	"provenance/internal/ui/view"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

func short(sha string) string { return view.Short(sha) }

// shortID is the end of a session's id, which commands take for the whole.
func shortID(id string) string { return Line(id[max(0, len(id)-8):]) }

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// span gives a duration in its largest unit.
func span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", max(0, int(d.Seconds())))
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h", int(d.Hours()))
	default:
		return fmt.Sprintf("%d days", int(d.Hours()/24))
	}
}

// some lists the first few of names, and counts the rest.
func some(names []string, limit int) string {
	names, more := firstOf(names, limit)
	text := Line(strings.Join(names, ", "))
	if more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// grouped writes a count with commas: 12,345.
func grouped(count int) string {
	if count < 1000 {
		return strconv.Itoa(count)
	}
	return fmt.Sprintf("%s,%03d", grouped(count/1000), count%1000)
}

// roughly writes a large count as 12k, 3.4M or 1.19B.
func roughly(count int64) string {
	switch {
	case count == 0:
		return "-"
	case count < 10_000:
		return strconv.FormatInt(count, 10)
	case count < 1_000_000:
		return fmt.Sprintf("%dk", count/1000)
	case count < 1_000_000_000:
		return fmt.Sprintf("%.1fM", float64(count)/1e6)
	default:
		return fmt.Sprintf("%.2fB", float64(count)/1e9)
	}
}

func byteSize(bytes int64) string {
	if bytes >= 1e6 {
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
	return fmt.Sprintf("%d KB", (bytes+999)/1000)
}

// leastShownScore is the least that does not round to 0%.
const leastShownScore = 0.005

func percent(score float64) string { return fmt.Sprintf("%.0f%%", 100*score) }

// basisText says what a link rests on.
func basisText(link resolver.Link) string {
	text := map[resolver.Basis]string{
		resolver.Trailer:     "from trailer",
		resolver.Message:     "from the message's body",
		resolver.PullRequest: "from the pull request's commits",
		resolver.Evidence:    "from evidence in the transcript",
		resolver.Edits:       "from its edits",
	}[link.Basis]
	if link.Snapshot {
		text += ", shared snapshot"
	}
	return text
}

// linkFacts returns the agent, the model, the time from request to commit, the cost and the basis, as far as known.
func linkFacts(link resolver.Link) string {
	facts := []string{cmp.Or(link.Root.Agent, link.Agent), link.Model}
	if link.Prompt != nil && link.MadeBy != nil {
		// The last prompt is often only "commit this".
		asked := link.Prompt.Time
		if len(link.Requests) > 0 {
			asked = cmp.Or(link.Requests[0].Time, asked)
		}
		facts = append(facts, span(time.Duration(link.MadeBy.Time-asked)*time.Millisecond))
	}
	return joinFacts(append(facts, costText(link.Usage.Cost), basisText(link)))
}

// joinFacts leaves out those that are not known.
func joinFacts(facts []string) string {
	return Line(strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · "))
}

func costText(dollars float64) string {
	if dollars < 0.005 {
		return ""
	}
	return fmt.Sprintf("$%.2f", dollars)
}

func titleOf(session sessionstore.Session) string { return cmp.Or(session.Title, "(untitled)") }

const withheldNote = "Its text is withheld: not everyone who can read the code may read it."

// stepText names a step: "Tax (subagent), step 31".
func stepText(step resolver.Step, rootID string) string {
	who := "the root session"
	if step.SessionID != rootID {
		who = clip(cmp.Or(step.Name, step.SessionID), 60) + " (subagent)"
	}
	return fmt.Sprintf("%s, step %d", who, step.Seq)
}

// editorText names the step that made a change.
func editorText(origin triage.Origin) string {
	step := resolver.Step{SessionID: origin.SessionID, Name: origin.Session.Name, Seq: origin.Seq}
	return stepText(step, cmp.Or(origin.Session.RootID, origin.SessionID))
}

// notTraced is what is said of a commit with no known session. That does not make it a person's.
const notTraced = "not traced"

// linesText says how much of a commit a tree wrote.
func linesText(link resolver.Link, added int) string {
	return fmt.Sprintf("%d of the %s that the commit adds", link.Lines, plural(added, "line"))
}

// editVerb says what a command does to a file.
func editVerb(edit transcript.Edit) string {
	verbs := map[transcript.Operation]string{
		transcript.Write: "writes", transcript.Delete: "deletes", transcript.Rename: "moves",
	}
	return cmp.Or(verbs[edit.Op], "edits")
}
