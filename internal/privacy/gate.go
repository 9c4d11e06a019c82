// Package privacy decides what of a result may be shown, and to whom.
//
// Whatever is made to travel passes [Redacted], and before that [For] if its readers may not read
// every session. Neither needs to know a result's type. They go by what it holds:
//   - Every string is searched for secrets, and for the values that were learned from the trees
//     that the result names, by a [resolver.Tree] or by a field SessionID.
//   - A list of strings, or of structs with the fields Line and Text, is also searched as one text.
//   - A line of a [resolver.WholeFile] is redacted as it would be in that file, in whichever string it stands.
//   - A struct with the fields SessionID and Seq loses what it quotes of withheld text of that step.
//   - A struct whose field File, Path or From names an excluded file loses all text that may be that file's.
package privacy

import (
	"context"
	"errors"
	"reflect"

	"provenance/internal/privacy/redact"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Gate is what a result passes before it leaves the machine. It serves one command or request, on one goroutine.
type Gate struct {
	learner  *Learner
	redactor *redact.Redactor
	// trees is the resolver that gave the results.
	trees *resolver.Resolver
	// learned has the sessions that the redactor knows.
	learned map[sessionKey]bool
	// secretLines has the redacted form of some lines of files. Neither has its indentation.
	secretLines map[string]string
	// hasFailed is true once a tree could not be learned. Its secrets could then be in any text.
	hasFailed bool
}

type sessionKey struct {
	store *sessionstore.Store
	id    string
}

// NewGate returns a gate for the results of a resolver.
func NewGate(learner *Learner, trees *resolver.Resolver) *Gate {
	return &Gate{learner: learner, redactor: learner.blank, trees: trees, learned: map[sessionKey]bool{}, secretLines: map[string]string{}}
}

// Learner returns what the gate was made with. What passed a gate of another may hold a file that this one excludes.
func (g *Gate) Learner() *Learner { return g.learner }

// StoreOf returns the store of a result's tree. What is read from it has yet to pass the gate.
func (g *Gate) StoreOf(tree resolver.Tree) *sessionstore.Store { return g.trees.StoreOf(tree) }

// Redacted returns a copy of a result with no secret in it. It visits every field, so that one
// added later cannot be forgotten. Text is cut only after this: half a secret is not recognised.
// What cannot be judged, as when ctx has ended, is replaced by a mark.
func Redacted[T any](ctx context.Context, gate *Gate, value T) T {
	gate.learnSources(ctx, value)

	byOrigin := rewriter{whole: gate.withhold, text: gate.withoutSecretLines}
	byLook := rewriter{
		text: func(text string) string { return gate.text(ctx, text) },
		whole: func(found any) (any, bool) {
			if event, isEvent := found.(transcript.Event); isEvent {
				return gate.event(ctx, event), true
			}
			return gate.withLinesJoined(ctx, found), false
		},
	}
	return rewritten(byLook, rewritten(byOrigin, value))
}

// Diff is [Redacted] for a diff, which loses its Commits. A line that no edit explains may hold their sessions' secrets too.
func (g *Gate) Diff(ctx context.Context, diff resolver.Diff) resolver.Diff {
	g.learnSources(ctx, diff.Commits)
	diff.Commits = nil
	return Redacted(ctx, g, diff)
}

// learnSources reads the trees that a value names, and then the files that it has parts of.
func (g *Gate) learnSources(ctx context.Context, value any) {
	var versions []string
	eachStruct(reflect.ValueOf(&value), func(found reflect.Value) {
		if file, isFile := reflect.TypeAssert[resolver.WholeFile](found); isFile {
			versions = append(versions, file.Versions()...)
		} else {
			g.learnFrom(ctx, found)
		}
	})
	g.learnFiles(ctx, versions)
}

// Event is [Redacted] for an event of a tree.
func (g *Gate) Event(ctx context.Context, tree resolver.Tree, event transcript.Event) transcript.Event {
	g.learn(ctx, g.StoreOf(tree), tree.Root.ID)
	return g.event(ctx, event)
}

func (g *Gate) event(ctx context.Context, event transcript.Event) transcript.Event {
	// An event does not say whose it is, and cannot be judged without its tree.
	if len(g.learned) == 0 || g.hasFailed {
		return transcript.Event{Seq: event.Seq, Time: event.Time, Kind: transcript.Note, Text: redact.UncheckedMark}
	}

	rejoined := rewriter{text: func(text string) string { return g.rejoined(ctx, text) }}
	return rewritten(rejoined, g.redactor.Event(ctx, event))
}

func (g *Gate) text(ctx context.Context, text string) string {
	if g.hasFailed {
		return redact.UncheckedMark
	}
	return g.rejoined(ctx, g.redactor.Text(ctx, text))
}

// learnFrom learns the tree that a struct of a result names, if it names one.
func (g *Gate) learnFrom(ctx context.Context, found reflect.Value) {
	switch value := found.Interface().(type) {
	case resolver.Tree:
		if value.IsReadable() {
			g.learn(ctx, g.StoreOf(value), value.Root.ID)
		}
	case sessionstore.Session:
		// A list of sessions would otherwise read every transcript.
		if g.redactor.MayHoldValue(value.Title + " " + value.Name) {
			g.learn(ctx, g.trees.Store, value.ID)
		}
	default:
		g.learn(ctx, g.trees.Store, stringField(found, "SessionID"))
	}
}

// learn reads the tree of a session, once.
func (g *Gate) learn(ctx context.Context, store *sessionstore.Store, sessionID string) {
	if store == nil || sessionID == "" || g.learned[sessionKey{store, sessionID}] {
		return
	}

	session, err := store.Get(ctx, sessionID)
	if errors.Is(err, sessionstore.ErrNotFound) {
		return // it is from a snapshot, which was redacted when it was written
	}

	var tree []sessionstore.Session
	if err == nil {
		tree, err = store.Tree(ctx, session.RootID)
	}
	var taught *redact.Redactor
	if err == nil {
		taught, err = g.learner.learn(ctx, store, tree)
	}
	if err == nil {
		g.redactor = g.redactor.With(taught)
	}
	g.hasFailed = g.hasFailed || err != nil

	for _, session := range tree {
		g.learned[sessionKey{store, session.ID}] = true
	}
}
