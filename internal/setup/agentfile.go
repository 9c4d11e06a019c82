package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"provenance/internal/base/files"
)

// agentFile is an extension or a skill: a file of ours in an agent's home, which all of the user's repositories share.
type agentFile struct {
	path, content string
	mode          fs.FileMode
	// mark is text that tells this file, as any release wrote it, from a user's own of the same name.
	mark string
	// dirs are removed with the file, in this order, if they are empty.
	dirs []string
}

var errNotOurs = errors.New("it is not provenance's")

func (j *job) writeAgentFile(file agentFile) error {
	switch text, err := files.ReadOptional(file.path); {
	case err != nil, text == file.content:
		return err
	case text == "":
		return j.recordUnless(files.Create(file.path, []byte(file.content), file.mode), "created", file.path)
	case strings.Contains(text, file.mark):
		return j.recordUnless(files.Rewrite(file.path, []byte(file.content)), "updated", file.path)
	default:
		return errNotOurs
	}
}

// removeAgentFiles leaves the extensions and skills to the last installation.
func (j *job) removeAgentFiles(ctx context.Context) (err error) {
	var all []agentFile
	for _, extension := range j.extensions() {
		all = append(all, extensionFile(extension))
	}
	for _, home := range j.SkillHomes {
		all = append(all, home.file())
	}

	user := j.otherUser(ctx)
	for _, file := range all {
		text, _ := files.ReadOptional(file.path) // what cannot be read is not ours
		switch {
		case !strings.Contains(text, file.mark):
		case user != "":
			j.keep(file.path, "it also serves "+user)
		default:
			err = errors.Join(err, j.recordUnless(os.Remove(file.path), "removed", file.path))
			for _, dir := range file.dirs {
				_ = os.Remove(dir)
			}
		}
	}
	return err
}

// check gives a problem the status of failing.
func (f agentFile) check(failing Status) verdict {
	switch text, err := files.ReadOptional(f.path); {
	case err != nil:
		return verdict{failing, err.Error(), reinstall}
	case text == "":
		return verdict{failing, f.path + " is missing", reinstall}
	case !strings.Contains(text, f.mark):
		return verdict{failing, f.path + " is not provenance's", "move it away, then " + reinstall}
	case text != f.content:
		return verdict{failing, f.path + " is not this release's", reinstall}
	default:
		return works(f.path)
	}
}
