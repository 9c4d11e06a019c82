package sessionstore

import (
	"errors"
	"fmt"
	"strings"
	"time"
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
	// Since and Until select sessions that were under way at some moment from the one to just before the other.
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`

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
	id := string(text)
	isID := id != "" && !strings.EqualFold(id, "null") && strings.Trim(id, idCharacters) == ""

	switch {
	case id == "null":
		*p = Roots()
	case isID:
		*p = ChildrenOf(id)
	default:
		return fmt.Errorf("%w parent %.80q: want null or a session id", ErrInvalidQuery, id)
	}
	return nil
}
