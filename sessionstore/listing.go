package sessionstore

import (
	"context"
	"strings"

	"provenance/internal/base/cachedb"
)

// Listing is what a table of sessions shows beside a session's own fields.
type Listing struct {
	// ShortID is the end of the id where [Store.Get] knows the session by it, and otherwise the whole id.
	// It is not the start, which UUIDv7 ids of the same minute share.
	ShortID  string
	Children int
}

const shortIDLength = 8

func startOfID(id string) string { return id[:min(len(id), shortIDLength)] }
func endOfID(id string) string   { return id[max(0, len(id)-shortIDLength):] }

// Listings returns a Listing for each of the sessions, in order.
func (s *Store) Listings(ctx context.Context, sessions []Session) ([]Listing, error) {
	const countChildren = "SELECT count(*) FROM session WHERE parent_id = ?"
	listings := make([]Listing, len(sessions))

	err := s.use(ctx, func(db *database) error {
		uses, err := countShortIDs(db, sessions)
		if err != nil {
			return err
		}

		for i, session := range sessions {
			// A leading hyphen would make it an option on the command line.
			listings[i].ShortID = session.ID
			if short := endOfID(session.ID); uses[short] == 1 && !strings.HasPrefix(short, "-") {
				listings[i].ShortID = short
			}

			if err := db.ScanRow([]any{&listings[i].Children}, countChildren, session.ID); err != nil {
				return err
			}
		}
		return nil
	})
	return listings, err
}

// countShortIDs returns, for the end of each session's id, how many ids start or end with it.
func countShortIDs(db *database, sessions []Session) (map[string]int, error) {
	const query = `WITH ending AS (SELECT value FROM json_each(?1))
		SELECT id FROM session WHERE substr(id, 1, ?2) IN ending OR substr(id, -?2) IN ending`

	endings := make([]string, len(sessions))
	for i, session := range sessions {
		endings[i] = endOfID(session.ID)
	}
	fitting, err := selectColumn[string](db, query, cachedb.JSONArray(endings), shortIDLength)

	uses := map[string]int{}
	for _, id := range fitting {
		uses[startOfID(id)]++
		uses[endOfID(id)]++
	}
	return uses, err
}
