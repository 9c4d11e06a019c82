package search

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"provenance/sessionstore"
	"provenance/transcript"
)

// The number of hits, and of sessions, in one answer.
const (
	DefaultSessions = 10
	DefaultLimit    = 20
	MaxLimit        = 10_000
)

// Query says what to look for.
type Query struct {
	// Text ranks sessions by its words, in any order and form, or names one by its id. A hit has it as it
	// is written, in any letter case, from the start of a word or of a part of an identifier.
	Text string
	// Under, if set, takes only the trees whose root ran in or below one of these directories.
	Under []string
	Agent string
	// Since is the first moment at which a step may have begun, and Until the first at which it may not.
	Since, Until time.Time
	// File, if set, takes only the trees that edited a file whose path is, or ends with, this one.
	// It also leaves out their edits of other files.
	File string

	// Limit bounds the hits and the sessions. When it is zero, the defaults do.
	Limit int
	// Cursor is the Next of an earlier result for the same query.
	Cursor string

	// Redact, if set, is given each step before it is matched, so that a query cannot confirm a secret.
	Redact Redactor
}

// Redactor returns what may be shown of an event of a tree.
type Redactor func(rootID string, event transcript.Event) transcript.Event

func (q Query) redacted(rootID string, event transcript.Event) transcript.Event {
	if q.Redact == nil {
		return event
	}
	return q.Redact(rootID, event)
}

// Result is what a query finds. Its text is untrusted.
type Result struct {
	// Sessions are best first. Only the first page has them.
	Sessions []Session `json:"sessions"`
	// Hits are a page of the exact matches, newest first.
	Hits []Hit `json:"hits"`
	// Next is the cursor for older hits, if there are any.
	Next string `json:"next,omitempty"`
	// Warnings name the transcripts that could not be searched.
	Warnings []string `json:"warnings,omitempty"`
}

// Hit is a step that holds the text.
type Hit struct {
	SessionID string          `json:"sessionID"`
	RootID    string          `json:"rootID"`
	Seq       int64           `json:"seq"`
	Kind      transcript.Kind `json:"kind"`
	In        Part            `json:"in"`
	Time      int64           `json:"time"`
	Snippet   string          `json:"snippet"`
	// File is that of an edit.
	File  string `json:"file,omitempty"`
	Agent string `json:"agent"`
	// Title is the root's, and Name a subagent's.
	Title string `json:"title"`
	Name  string `json:"name,omitempty"`

	// Excerpt is the Snippet in pieces, and Cursor leads to the hits after this one.
	Excerpt Excerpt `json:"-"`
	Cursor  string  `json:"-"`
}

// Validate returns an error that wraps [sessionstore.ErrInvalidQuery] if the query cannot be run.
func (q Query) Validate() error {
	if strings.TrimSpace(q.Text) == "" {
		return fmt.Errorf("%w search: it has no text", sessionstore.ErrInvalidQuery)
	}
	if q.Limit < 0 || q.Limit > MaxLimit {
		return fmt.Errorf("%w limit %d: want 1 to %d", sessionstore.ErrInvalidQuery, q.Limit, MaxLimit)
	}
	_, err := q.end()
	return err
}

func (q Query) hitLimit() int     { return cmp.Or(q.Limit, DefaultLimit) }
func (q Query) sessionLimit() int { return cmp.Or(q.Limit, DefaultSessions) }

// period returns Since and Until in Unix milliseconds.
func (q Query) period() (from, to int64) {
	if q.Until.IsZero() {
		return q.Since.UnixMilli(), math.MaxInt64
	}
	return q.Since.UnixMilli(), q.Until.UnixMilli()
}

// end returns the id that all hits lie below.
func (q Query) end() (int64, error) {
	if q.Cursor == "" {
		return math.MaxInt64, nil
	}

	id, err := strconv.ParseInt(q.Cursor, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%w %.80q", sessionstore.ErrInvalidCursor, q.Cursor)
	}
	return id, nil
}
