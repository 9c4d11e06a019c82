package opencode

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/internal/base/files"
)

// Both generations have one command, and are told apart by their npm packages, or else by what they have written.
// 1.x is opencode-ai with opencode-<system>-<processor>.
const (
	v1Packages   = "/node_modules/opencode-"
	v2Packages   = "/node_modules/@opencode/"
	kiloPackages = "/node_modules/@kilocode/"
)

func (a *source) hasKilo() bool {
	return files.Exists(a.configDir) || a.isOnPathFrom(kiloPackages) || len(a.stores()) > 0
}

func (a *source) hasV1() bool {
	return a.isOnPathFrom(v1Packages) || slices.ContainsFunc(a.stores(), a.usedByV1)
}

// startsV1 is hasV1 for the command that a shell would start, where both generations may be installed.
func (a *source) startsV1() bool {
	commands := a.commandsOnPath()
	if len(commands) > 0 && strings.Contains(commands[0], v2Packages) {
		return false
	}
	return a.hasV1()
}

func (a *source) isOnPathFrom(packages string) bool {
	return slices.ContainsFunc(a.commandsOnPath(), func(command string) bool {
		return strings.Contains(command, packages)
	})
}

// commandsOnPath returns the files to which the agent's command leads, in the order of the PATH, with slashes.
func (a *source) commandsOnPath() []string {
	var commands []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		for _, command := range disk.Existing(filepath.Join(dir, a.name)) {
			commands = append(commands, filepath.ToSlash(command))
		}
	}
	return commands
}

func (a *source) usedByV1(path string) bool {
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
