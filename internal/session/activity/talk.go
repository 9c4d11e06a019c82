package activity

import (
	"context"
	"path"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"provenance/internal/base/cachedb"
	"provenance/internal/base/lazy"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Passage is a text of a session that may say why an edit was made.
type Passage struct {
	Seq, Time int64
	Source    Source
	Text      string
}

// Source says what a passage is.
type Source string

// The sources.
const (
	Asked    Source = "asked"
	Said     Source = "said"
	Reasoned Source = "reasoned"
	Planned  Source = "planned"  // a plan that the agent wrote with a tool
	Failure  Source = "failure"  // the output of a call that failed, or of a check that did not pass
	Reviewed Source = "reviewed" // a review, an issue, a subagent's report or a person's answer, as a tool gave it
)

// maxPassageBytes is how much of a long output or plan is searched for a reason.
const maxPassageBytes = 32 << 10

// Talk returns a session's passages in order. They are read, and cached, only once a reason is wanted.
func (r *Reader) Talk(ctx context.Context, store *sessionstore.Store, id string) []Passage {
	load := sync.OnceValue(func() (passages []Passage) {
		versions, _ := r.local.Versions(ctx, []string{id}) // reading it will fail too
		kind := r.rules.kind(talkEntry)
		if store == r.local && r.cache.Load(id, kind, versions[id], &passages) {
			return passages
		}

		passages = nil
		for event, err := range store.Events(ctx, id) {
			if err != nil {
				return passages // the session's warnings have the cause
			}
			passages = append(passages, r.rules.PassagesOf(event)...)
		}
		if store == r.local && ctx.Err() == nil {
			r.cache.Put(cachedb.NewEntry(id, kind, versions[id], passages))
		}
		return passages
	})

	first, _ := r.talks.LoadOrStore(sessionKey{store, id}, load)
	return first.(func() []Passage)()
}

var (
	fetchesReview = lazy.Regexp(`\b(?:gh|glab|tea) (?:pr|mr|issue|api)\b.*(?:view|comments|reviews|[nN]otes|graphql)`)
	reportingTool = lazy.Regexp(`(?i)^(?:task|agent)$|review|comment|issue|question|^ask|wait_?agent|task_?output`)
)

// PassagesOf returns those of one event.
func (r Rules) PassagesOf(event transcript.Event) (passages []Passage) {
	add := func(source Source, text string) {
		if strings.TrimSpace(text) != "" && !MustStayWhole(text) {
			passages = append(passages, Passage{event.Seq, event.Time, source, wholeLines(text)})
		}
	}

	add(Reasoned, event.Reasoning)
	switch {
	case event.Asks():
		add(Asked, event.Text)
	case event.Kind == transcript.Reply:
		add(Said, event.Text)
	case event.Kind != transcript.Tool || event.Refused:
	case fetchesReview().MatchString(event.Command) || reportingTool().MatchString(event.Tool):
		add(Reviewed, event.Output)
	case event.Command != "":
		if check, isCheck := r.Check(event); event.Failed || (isCheck && check.Outcome != Passed) {
			add(Failure, event.Output)
		}
	default:
		add(Planned, planIn(event))
	}
	return passages
}

// MustStayWhole reports whether a text may have a private key. A part of one would not be recognised, and so not redacted.
func MustStayWhole(text string) bool { return strings.Contains(text, "-----BEGIN ") }

// wholeLines cuts a long text between two words, since half a secret would not be redacted.
func wholeLines(text string) string {
	if len(text) > maxPassageBytes {
		text = text[:max(0, strings.LastIndexAny(text[:maxPassageBytes], " \n"))]
	}
	return strings.Clone(text)
}

func planIn(event transcript.Event) string {
	for _, edit := range event.Edits {
		if path.Ext(edit.Path) == ".md" && strings.Contains(strings.ToLower(edit.Path), "plan") {
			return edit.New
		}
	}

	var input struct {
		Plan string `json:"plan"`
	}
	if strings.Contains(strings.ToLower(event.Tool), "plan") {
		_ = json.Unmarshal([]byte(event.Input), &input) // some tools take a list of steps, which gives no reason
	}
	return input.Plan
}
