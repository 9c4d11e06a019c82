package opencode

import (
	_ "embed"
	"path/filepath"

	"provenance/hook"
	"provenance/internal/base/files"
)

var (
	//go:embed plugin.ts
	plugin []byte
	//go:embed kilo.ts
	kiloPlugin []byte
)

// extensions offers the plugin only where it is needed, or is already installed and may need updating or removing.
func (a *source) extensions() []hook.Extension {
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
