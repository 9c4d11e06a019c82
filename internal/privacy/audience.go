package privacy

import (
	"reflect"
	"slices"

	"provenance/internal/diagnose/triage"
	"provenance/resolver"
	"provenance/sessionstore"
)

// withheld stands for a transcript's text.
const withheld = "(withheld)"

// Audience reports whether those who get a report may read a tree.
type Audience func(resolver.Tree) bool

// Public is whoever can read the code. They can read only plain snapshots on the code's own remote.
func Public(tree resolver.Tree) bool { return tree.Snapshot && !tree.Private }

// For returns a copy of a result with no text from the trees that the audience may not read.
// It finds the links wherever they stand in the result.
func For[T any](audience Audience, value T) T {
	withholder := rewriter{keepsUnexported: true, whole: audience.withhold}
	return rewritten(withholder, value)
}

// withhold takes the text out of one struct of a result. done says that its fields need no visit.
func (a Audience) withhold(value any) (replacement any, done bool) {
	switch value := value.(type) {
	case resolver.Link:
		if a.isKeptFrom(value) {
			return bareLink(value), true
		}
		return value, true
	case resolver.Tree:
		if value.Store != nil && !a(value) {
			return bareTree(value), true
		}
		return value, true
	}
	return a.withoutOrigins(reflect.ValueOf(value)).Interface(), false
}

func (a Audience) isKeptFrom(link resolver.Link) bool {
	return link.Status == resolver.Resolved && !a(link.Tree)
}

// withoutOrigins takes the text out of a struct's origins if any link in it is withheld, since an
// origin may draw on all of a commit's sessions.
func (a Audience) withoutOrigins(holder reflect.Value) reflect.Value {
	result := settableCopy(holder)
	for _, field := range result.Fields() {
		if !field.CanSet() || field.Type() != reflect.TypeFor[triage.Origin]() {
			continue
		}
		if slices.ContainsFunc(findAll[resolver.Link](holder), a.isKeptFrom) {
			field.Set(reflect.ValueOf(bareOrigin(field.Interface().(triage.Origin))))
		}
	}
	return result
}

// plainSummaries take the place of those that quote a command or its output.
var plainSummaries = map[triage.Outcome]string{
	triage.SawFailure: "committed after seeing the same failure",
	triage.Failed:     "a check before the commit failed",
	triage.Passed:     "tests passed on the committed code",
	triage.Stale:      "tests last passed before later edits",
	triage.Untested:   "ran no known test, only a build or a linter",
	triage.Unknown:    "the checks before the commit have no known outcome",
	triage.NeverRan:   "ran no test or build between the change and the commit",
}

func bareOrigin(origin triage.Origin) triage.Origin {
	check := origin.Check
	bare := triage.Origin{Check: triage.Check{
		Outcome: check.Outcome, SessionID: check.SessionID, Seq: check.Seq,
		Summary: plainSummaries[check.Outcome],
	}}

	if origin.SessionID != "" {
		bare.SessionID = origin.SessionID
		bare.Seq = origin.Seq
		bare.Session = bareSession(origin.Session)
	}
	return bare
}

// bareLink keeps ids, steps and outcomes. It names what stays, so that a new field is left out.
func bareLink(link resolver.Link) resolver.Link {
	bare := resolver.Link{
		ID: link.ID, Agent: link.Agent, Basis: link.Basis, Status: link.Status,
		Stretch: link.Stretch, Lines: link.Lines, Tree: bareTree(link.Tree),
	}

	if call := link.MadeBy; call != nil {
		bare.MadeBy = &resolver.Call{Step: bareStep(call.Step), Command: withheld, Proof: call.Proof}
	}
	bare.OnlyProse = link.OnlyProse
	for _, check := range link.Checks {
		bare.Checks = append(bare.Checks, resolver.Check{
			Step: bareStep(check.Step), Command: withheld, Label: withheld, Kind: check.Kind,
			Outcome: check.Outcome, Failed: check.Failed, Unfinished: check.Unfinished,
			Stale: check.Stale, LaterEdits: check.LaterEdits, Superseded: check.Superseded,
		})
	}
	if other := link.OtherRun; other != nil {
		bare.OtherRun = &resolver.OtherRun{Step: bareStep(other.Step), Label: withheld}
	}
	return bare
}

func bareTree(tree resolver.Tree) resolver.Tree {
	return resolver.Tree{Root: bareSession(tree.Root), Snapshot: tree.Snapshot, Private: tree.Private}
}

func bareSession(s sessionstore.Session) sessionstore.Session {
	return sessionstore.Session{
		ID: s.ID, ParentID: s.ParentID, RootID: s.RootID, Agent: s.Agent, Time: s.Time, Title: withheld,
	}
}

func bareStep(step resolver.Step) resolver.Step {
	return resolver.Step{SessionID: step.SessionID, Seq: step.Seq, Time: step.Time}
}

// IsWithheld reports whether [For] has taken the text out of link.
func IsWithheld(link resolver.Link) bool {
	return link.Status == resolver.Resolved && link.Store == nil
}
