package sessionstore

import (
	"cmp"
	"encoding/base64"
	"fmt"

	json "github.com/go-json-experiment/json/v1"
)

// position is a query with a place in its list. A cursor holds one, in opencode's encoding.
type position struct {
	Query
	Anchor anchor `json:"anchor"`
}

// anchor is the session after which, or before which, a page starts. It is zero for the first page.
type anchor struct {
	ID        string `json:"id"`
	Time      int64  `json:"time"`
	Direction string `json:"direction"`
}

// The directions of an anchor.
const (
	forward  = "next"
	backward = "previous"
)

func opposite(direction string) string {
	if direction == forward {
		return backward
	}
	return forward
}

// position checks the query and unpacks its cursor.
func (q Query) position() (position, error) {
	p := position{Query: q}
	if q.Cursor != "" {
		var ok bool
		if p, ok = parseCursor(q.Cursor); !ok {
			return p, fmt.Errorf("%w %.80q", ErrInvalidCursor, q.Cursor)
		}
	}

	if p.Order != "" && p.Order != Ascending && p.Order != Descending {
		return p, fmt.Errorf("%w order %.80q: want asc or desc", ErrInvalidQuery, p.Order)
	}
	if q.Limit < 0 || q.Limit > maxLimit {
		return p, fmt.Errorf("%w limit %d: want 1 to %d", ErrInvalidQuery, q.Limit, maxLimit)
	}

	p.Limit = cmp.Or(q.Limit, defaultLimit)
	return p, nil
}

func parseCursor(cursor string) (p position, ok bool) {
	encoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(encoded, &p) != nil {
		return p, false
	}
	return p, p.Anchor.Direction == forward || p.Anchor.Direction == backward
}

func (p position) cursor() *string {
	encoded, _ := json.Marshal(p) // strings and numbers always encode
	return new(base64.RawURLEncoding.EncodeToString(encoded))
}

func (p position) hasAnchor() bool { return p.Anchor.Direction != "" }

// from returns the position just beyond a session.
func (p position) from(session Session, direction string) position {
	p.Anchor = anchor{ID: session.ID, Time: session.Time.Updated, Direction: direction}
	return p
}
