package privacy

import (
	"reflect"
	"slices"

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
	case resolver.Cause:
		if !a(value.Tree) {
			value.Request = resolver.Request{Step: bareStep(value.Step), Text: withheld, Lines: value.Lines}
			value.Edit, value.Tree = bareStep(value.Edit), bareTree(value.Tree)
		}
		return value, true
	case resolver.Tree:
		if value.IsReadable() && !a(value) {
			return bareTree(value), true
		}
		return value, true
	}
	return a.withoutOrigins(reflect.ValueOf(value)).Interface(), false
}

func (a Audience) isKeptFrom(link resolver.Link) bool {
	return link.Status == resolver.Resolved && !a(link.Tree)
}

// origin is a part of a result that tells of one edit, and knows which of its fields hold no text of a transcript.
type origin interface {
	WithoutText(bareSession func(sessionstore.Session) sessionstore.Session) any
}

// withoutOrigins takes the text out of a struct's origins if any link in it is withheld, since an
// origin may draw on all of a commit's sessions.
func (a Audience) withoutOrigins(holder reflect.Value) reflect.Value {
	result := settableCopy(holder)
	for _, field := range result.Fields() {
		if !field.CanSet() || field.Kind() != reflect.Struct || !field.Type().Implements(reflect.TypeFor[origin]()) {
			continue
		}

		// A struct that only embeds an origin has its method too, and is visited later.
		bare := reflect.ValueOf(field.Interface().(origin).WithoutText(bareSession))
		if bare.Type() == field.Type() && slices.ContainsFunc(findAll[resolver.Link](holder), a.isKeptFrom) {
			field.Set(bare)
		}
	}
	return result
}

// bareLink keeps ids, steps and outcomes. It names what stays, so that a new field is left out.
func bareLink(link resolver.Link) resolver.Link {
	bare := resolver.Link{
		ID: link.ID, Agent: link.Agent, Basis: link.Basis, Status: link.Status,
		Stretch: link.Stretch, Lines: link.Lines, Removed: link.Removed, Tree: bareTree(link.Tree),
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
	return resolver.Tree{Root: bareSession(tree.Root), Snapshot: tree.Snapshot, Private: tree.Private, IsWithheld: true}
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
	return link.IsWithheld
}
