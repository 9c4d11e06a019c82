package sessionstore

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Query selects a page of sessions. Its zero value is the 50 most recently updated ones.
type Query struct {
	Order Order `json:"order,omitempty"`
	// Search is a substring of the title, in any letter case.
	Search    string `json:"search,omitempty"`
	Parent    Parent `json:"parentID,omitzero"`
	Directory string `json:"directory,omitempty"`
	// Under selects sessions that ran in or below one of these directories.
	Under     []string `json:"under,omitempty"`
	Project   string   `json:"project,omitempty"`
	Subpath   string   `json:"subpath,omitempty"`
	Workspace string   `json:"workspace,omitempty"`
	Agent     string   `json:"agent,omitempty"`

	// Limit is 50 when zero, and at most 100,000.
	Limit int `json:"-"`
	// Cursor comes from an earlier page. It carries that query, and replaces every field but Limit.
	Cursor string `json:"-"`
}

const (
	defaultLimit = 50
	maxLimit     = 100_000
)

// Order is the direction of the list, which is sorted by the time updated and then the id.
type Order string

// The orders. The zero value means Descending.
const (
	Descending Order = "desc"
	Ascending  Order = "asc"
)

// Errors for a [Query] that cannot be run. The error that is returned names the value.
var (
	ErrInvalidQuery  = errors.New("invalid")
	ErrInvalidCursor = fmt.Errorf("%w cursor", ErrInvalidQuery)
)

// Parent filters by parent. Its zero value selects every session.
type Parent struct {
	set bool
	id  string
}

// Roots selects the sessions that have no parent.
func Roots() Parent { return Parent{set: true} }

// ChildrenOf selects the direct children of a session.
func ChildrenOf(id string) Parent {
	if id == "" {
		id = "-" // matches nothing: an id that was never filled in must not mean Roots
	}
	return Parent{set: true, id: id}
}

// ID returns the session whose children are selected, or "".
func (p Parent) ID() string { return p.id }

// MarshalText returns "null" for [Roots], and otherwise the id.
func (p Parent) MarshalText() ([]byte, error) {
	if p == Roots() {
		return []byte("null"), nil
	}
	return []byte(p.id), nil
}

// UnmarshalText reads "null" or an id.
func (p *Parent) UnmarshalText(text []byte) error {
	const idCharacters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-"
	switch id := string(text); {
	case id == "null":
		*p = Roots()
	case id == "" || strings.EqualFold(id, "null") || strings.Trim(id, idCharacters) != "":
		return fmt.Errorf("%w parent %.80q: want null or a session id", ErrInvalidQuery, id)
	default:
		*p = ChildrenOf(id)
	}
	return nil
}

// position is what a cursor holds, in opencode's encoding.
type position struct {
	Query
	Anchor anchor `json:"anchor"`
}

type anchor struct {
	ID        string `json:"id"`
	Time      int64  `json:"time"`
	Direction string `json:"direction"`
}

const (
	forward  = "next"
	backward = "previous"
)

// position checks the query and unpacks its cursor. Without one, the anchor is zero.
func (q Query) position() (position, error) {
	p := position{Query: q}
	if q.Cursor != "" {
		p = position{}
		encoded, err := base64.RawURLEncoding.DecodeString(q.Cursor)
		if err != nil || json.Unmarshal(encoded, &p) != nil || p.Anchor.Direction != forward && p.Anchor.Direction != backward {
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

// from returns the position just beyond a session.
func (p position) from(session Session, direction string) position {
	p.Anchor = anchor{ID: session.ID, Time: session.Time.Updated, Direction: direction}
	return p
}

func (p position) cursor() *string {
	encoded, _ := json.Marshal(p) // strings and numbers always encode
	return new(base64.RawURLEncoding.EncodeToString(encoded))
}
