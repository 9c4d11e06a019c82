package files

import (
	"cmp"
	"os"
	"path/filepath"
)

// StatePath returns the place of a file that this program keeps for the user, across repositories.
func StatePath(name string) (string, error) {
	home, err := os.UserHomeDir()
	state := cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state"))
	return filepath.Join(state, "provenance", name), err
}
