package opencode

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/hook"
	"provenance/internal/files"
)

var (
	//go:embed plugin.ts
	plugin []byte
	//go:embed kilo.ts
	kiloPlugin []byte
)

// Extensions offers the plugin only where it is needed, or is already installed and may need updating or removing.
func (a *Agent) Extensions() []hook.Extension {
	path := filepath.Join(a.configDir, "plugins", "provenance.ts")
	switch {
	case a.configDir == "":
		return nil
	case a.name == kilo && a.hasKilo():
		return []hook.Extension{{Path: path, Content: kiloPlugin}}
	case a.name == opencode && (files.Exists(path) || a.hasV1()):
		return []hook.Extension{{Path: path, Content: plugin}}
	default:
		return nil
	}
}

func (a *Agent) hasKilo() bool {
	return files.Exists(a.configDir) || a.isOnPathFrom("@kilocode/") || len(a.Stores()) > 0
}

// hasV1 tells the generations by their packages: 1.x is opencode-ai with opencode-<system>-<processor>, and 2.x
// is under @opencode.
func (a *Agent) hasV1() bool {
	return a.isOnPathFrom("opencode-") || slices.ContainsFunc(a.Stores(), a.usedByV1)
}

// isOnPathFrom reports whether the agent's command is on the PATH, from an npm package whose name has a prefix.
func (a *Agent) isOnPathFrom(packagePrefix string) bool {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		for _, command := range disk.Existing(filepath.Join(dir, a.name)) {
			if strings.Contains(filepath.ToSlash(command), "/node_modules/"+packagePrefix) {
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

	const query = `SELECT 1 FROM session AS old LEFT JOIN session_v2 AS new USING (id)
		WHERE old.time_updated > coalesce(new.time_updated, 0) LIMIT 1`
	err = db.each(ctx, query, nil, []any{&used}, nil)
	return used, err
}
