// Package opencode is the agents opencode, 1.x and 2.x, and Kilo, a fork of 1.x. Each keeps its sessions in one
// SQLite database.
package opencode

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/spec"
	"provenance/trailer"
)

// The agents' names, which are also those of their commands, directories and databases.
const (
	opencode = "opencode"
	kilo     = "kilo"
)

// How long to wait for a database that another process has locked.
const (
	commitPatience = 50 * time.Millisecond
	readPatience   = 2 * time.Second
)

// source is the databases of opencode or Kilo.
type source struct {
	name string
	// dataDir and configDir are empty when there is no home directory.
	dataDir, configDir string
	chosenDatabase     string
	extraStores        []string
	connection         connection
}

// New returns opencode. An extra store is its own when it is a directory with an opencode.db, or any database
// but Kilo's.
func New(extraStores []string) spec.Agent {
	return declare(opencode, extraStores, trailer.Signs{
		Product:   "opencode",
		Addresses: []string{"noreply@opencode.ai"},
		Accounts:  []string{"opencode-agent[bot]"},
		Footers:   []string{"generated with [opencode]", "generated with opencode"},
	})
}

// NewKilo returns Kilo. An extra store is its own when it is, or has, a kilo.db.
func NewKilo(extraStores []string) spec.Agent {
	return declare(kilo, extraStores, trailer.Signs{Product: "Kilo", Accounts: []string{"kiloconnect[bot]"}})
}

func declare(name string, extraStores []string, signs trailer.Signs) spec.Agent {
	// Both agents use these directories on every system.
	a := &source{
		name:        name,
		dataDir:     disk.Under(disk.Home("XDG_DATA_HOME", ".local/share"), name),
		configDir:   disk.Under(disk.Home("XDG_CONFIG_HOME", ".config"), name),
		extraStores: extraStores,
	}
	if chosen := os.Getenv(a.variable("_DB")); chosen != "" {
		a.chosenDatabase = disk.Within(a.dataDir, chosen)
	}
	resume := spec.WithID(name, "--session")

	return spec.Agent{
		Source: a,
		Stores: a.stores,

		Identify:   a.identify,
		Variables:  []string{a.variable("_SESSION_ID"), a.variable("")},
		Extensions: a.extensions,
		Signs:      signs,

		Resume: resume,
		Fork:   spec.Then(resume, "--fork"), // the terminal interface of 2.x has no such option, and says so
		Prompt: a.promptArguments,
		Start:  []string{name, "--prompt"},
		Skills: disk.Under(a.configDir, "skills"),
	}
}

// variable names one of the agent's own: OPENCODE or KILO, with a suffix.
func (a *source) variable(suffix string) string { return strings.ToUpper(a.name) + suffix }

// Name is "opencode" or "kilo".
func (a *source) Name() string { return a.name }

// identify climbs from the running session to its root. When no database will say, it returns the
// session's own id, from which Tree climbs later.
func (a *source) identify(ctx context.Context) (rootID string, marked bool) {
	session := os.Getenv(a.variable("_SESSION_ID"))
	if session == "" {
		// Kilo sets OPENCODE as well.
		isKilosMark := a.name == opencode && os.Getenv("KILO") != ""
		return "", os.Getenv(a.variable("")) != "" && !isKilosMark
	}

	id, ok := trailer.ParseID(session)
	if !ok {
		return "", true
	}

	for _, path := range a.stores() {
		if rootID, err := rootIn(ctx, path, id); err == nil {
			return rootID, true
		}
	}
	return id, true
}

func rootIn(ctx context.Context, path, id string) (string, error) {
	db, err := open(ctx, path, commitPatience)
	if err != nil {
		return "", err
	}
	defer db.close()

	return db.rootOf(ctx, id)
}

// stores returns the databases that exist.
func (a *source) stores() []string {
	databases := []string{a.chosenDatabase}
	for _, store := range append([]string{a.dataDir}, a.extraStores...) {
		if filepath.Ext(store) == ".db" && ownerOf(store) == a.name {
			databases = append(databases, store)
		}

		entries, _ := os.ReadDir(store) // most users have no such directory
		for _, entry := range entries {
			if isDatabaseOf(a.name, entry.Name()) {
				databases = append(databases, filepath.Join(store, entry.Name()))
			}
		}
	}
	return disk.Existing(databases...)
}

// isDatabaseOf reports whether a file is called <agent>.db, or <agent>-<release channel>.db.
func isDatabaseOf(agent, file string) bool {
	stem, isDatabase := strings.CutSuffix(file, ".db")
	return isDatabase && (stem == agent || strings.HasPrefix(stem, agent+"-"))
}

// ownerOf tells whose a database is by its name, since the tables are the same.
func ownerOf(path string) string {
	if isDatabaseOf(kilo, filepath.Base(path)) {
		return kilo
	}
	return opencode
}

// promptArguments names the prompt, since a bare argument is taken for a directory.
func (a *source) promptArguments(prompt string) []string {
	// The full interface of 1.x drops the prompt when it resumes, and gives it to an empty session when it forks.
	// The small one first draws the history, and exits without sending the prompt if colouring a reply takes 2 s.
	if a.name == kilo || a.startsV1() {
		return []string{"--mini", "--no-replay", "--prompt", prompt}
	}
	return []string{"--prompt", prompt}
}
