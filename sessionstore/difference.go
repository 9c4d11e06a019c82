package sessionstore

import (
	"hash/fnv"
	"slices"
)

// stampedEntry is an entry with its stamp: the hash of its source, locator and version.
type stampedEntry struct {
	source  Source
	locator string
	stamp   int64
}

// difference compares the index, or one tree of it, with what the sources have now.
type difference struct {
	// rootID is the tree, or wholeIndex.
	rootID string
	// seen has every known stamp, and whether a source still has it.
	seen    map[int64]bool
	changed []stampedEntry
}

// wholeIndex stands in the place of a root's id.
const wholeIndex = ""

func newDifference(db *database, rootID string) (*difference, error) {
	query := "SELECT stamp FROM session UNION ALL SELECT stamp FROM not_session"
	var args []any
	if rootID != wholeIndex {
		query = "SELECT stamp FROM session WHERE root_id = ?"
		args = []any{rootID}
	}

	stamps, err := selectColumn[int64](db, query, args...)
	if err != nil {
		return nil, err
	}

	seen := make(map[int64]bool, len(stamps))
	for _, stamp := range stamps {
		seen[stamp] = false
	}
	return &difference{rootID: rootID, seen: seen}, nil
}

// see notes that a source has an entry, and reports whether that is new to the index.
func (d *difference) see(source Source, entry Entry) (stamped stampedEntry, isChanged bool) {
	hash := fnv.New64a()
	for _, part := range []string{source.Name(), "\x00", entry.Locator, "\x00", entry.Version} {
		hash.Write([]byte(part))
	}
	stamped = stampedEntry{source, entry.Locator, int64(hash.Sum64())}

	_, isKnown := d.seen[stamped.stamp]
	if !isKnown {
		d.changed = append(d.changed, stamped)
	}
	d.seen[stamped.stamp] = true
	return stamped, !isKnown
}

// gone returns the stamps that no source has any longer.
func (d *difference) gone() []int64 {
	var stamps []int64
	for stamp, seen := range d.seen {
		if !seen {
			stamps = append(stamps, stamp)
		}
	}
	slices.Sort(stamps)
	return stamps
}
