package hook

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"provenance/internal/base/files"
	"provenance/internal/git"
	"provenance/trailer"
)

// pendingName is the file, beside the message, in which prepare-commit-msg tells commit-msg what
// the commit must name, whatever an editor or another hook does to the message in between.
// The installed commit-msg script knows the name too.
const pendingName = "PROVENANCE_PENDING"

// pending is the content of that file, as JSON.
type pending struct {
	// Run is the result of currentRun. The file outlives its commit, and must not pass to the next.
	Run      string
	Sessions []trailer.Session
	Comments trailer.Comments
	// Template is the text of a template, which git refuses to commit unchanged.
	Template []byte
}

// currentRun is the same in both hooks of one commit. The date helps where the process is not known.
func currentRun() string { return fmt.Sprint(git.ParentID(), " ", os.Getenv("GIT_AUTHOR_DATE")) }

func pendingPath(messageFile string) string {
	return filepath.Join(filepath.Dir(messageFile), pendingName)
}

// leave writes the file. It dates the message before it, and both in the past, so that on any
// clock the message is the newer one exactly if something writes it again. That is a test which
// the commit-msg script can make without starting this program.
func (p pending) leave(messageFile string) error {
	p.Run = currentRun()
	content, err := json.Marshal(p)
	if err != nil {
		return err
	}
	path := pendingPath(messageFile)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return err
	}

	written, err := os.Stat(path)
	if err != nil {
		return err
	}
	past := written.ModTime().Add(-10 * time.Second)
	return errors.Join(os.Chtimes(path, past, past), os.Chtimes(messageFile, past, past))
}

// finishPending puts back the trailers that the message has lost since the file was left.
func finishPending(messageFile string) error {
	content, err := files.ReadOptional(pendingPath(messageFile))
	if err != nil || content == "" {
		return err
	}

	var left pending
	if err := json.Unmarshal([]byte(content), &left); err != nil {
		return fmt.Errorf("read %s: %w", pendingName, err)
	}
	if left.Run != currentRun() {
		return errors.New("the prepare-commit-msg hook did not run, so commits are not stamped; " +
			"run 'provenance doctor'")
	}

	message, err := files.Read(messageFile)
	if err != nil {
		return err
	}
	restored := trailer.Restore(message, left.Sessions, left.Comments, string(left.Template))
	return updateMessage(messageFile, message, restored)
}

// updateMessage makes the file hold updated instead of old, with as little writing as it can.
func updateMessage(messageFile string, old, updated []byte) error {
	added, onlyGrows := bytes.CutPrefix(updated, old)
	switch {
	case !onlyGrows:
		return files.Rewrite(messageFile, updated)
	case len(added) > 0:
		// This is the usual case. To replace a file, ext4 first starts writing the new one to the disk.
		return files.Append(messageFile, added)
	default:
		return nil
	}
}
