package opencode

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/hook"
)

//go:embed plugin.ts
var plugin []byte

// Extensions offers the plugin only where 1.x is found, or where it is already installed and may need updating or removing.
func (a *Agent) Extensions() []hook.Extension {
	path := filepath.Join(a.configDir, "plugins", "provenance.ts")
	if a.configDir == "" || len(jsonl.Existing(path)) == 0 && !v1OnPath() && !slices.ContainsFunc(a.Stores(), a.usedByV1) {
		return nil
	}
	return []hook.Extension{{Path: path, Content: plugin}}
}

// v1OnPath goes by the package that the command belongs to: 1.x is opencode-ai with
// opencode-<system>-<processor>, and 2.x is under @opencode.
func v1OnPath() bool {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		for _, command := range jsonl.Existing(filepath.Join(dir, "opencode")) {
			if strings.Contains(filepath.ToSlash(command), "/node_modules/opencode-") {
				return true
			}
		}
	}
	return false
}

func (a *Agent) usedByV1(path string) bool {
	var byV1 bool
	// A scan reports a database that cannot be read.
	_ = a.connection.use(context.Background(), path, func(db *database) (err error) {
		byV1, err = db.usedByV1(context.Background())
		return err
	})
	return byV1
}

// usedByV1 reports whether 1.x made the database, or has written to it since 2.x imported its sessions.
func (db *database) usedByV1(ctx context.Context) (used bool, err error) {
	if !db.has(v1Sessions) || !db.has(v2Sessions) {
		return db.has(v1Sessions), nil
	}
	err = db.each(ctx, `SELECT 1 FROM session AS old LEFT JOIN session_v2 AS new USING (id)
		WHERE old.time_updated > coalesce(new.time_updated, 0) LIMIT 1`, nil, []any{&used}, nil)
	return used, err
}
