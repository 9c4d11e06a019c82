package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// scratch returns a throwaway view of the repository: the same objects, refs, HEAD, worktree,
// remotes and credentials, in a temporary git directory. What [Repo.Fetch] brings into the view,
// and the shallow state that results, never reach the repository. It has no index and no reflogs.
//
// The view lasts until cleanup is called.
func (r Repo) scratch(ctx context.Context, setup *Setup) (view Repo, cleanup func(), err error) {
	refs, err := r.Output(ctx, "show-ref", "--head")
	if err != nil && ExitCode(err) != 1 { // 1: no refs
		return Repo{}, nil, err
	}
	files := map[string]string{"objects/info/alternates": filepath.ToSlash(filepath.Join(setup.CommonDir, "objects")) + "\n"}
	files["packed-refs"] = string(refs)
	if first, rest, _ := strings.Cut(string(refs), "\n"); strings.HasSuffix(first, " HEAD") {
		files["HEAD"], files["packed-refs"] = strings.TrimSuffix(first, " HEAD")+"\n", rest
	}
	if shallow, err := os.ReadFile(filepath.Join(setup.CommonDir, "shallow")); err == nil {
		files["shallow"] = string(shallow)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return Repo{}, nil, err
	}
	// A partial clone's view must be able to load what the clone lacks.
	return setup.temporary(r, files, func(key string) bool {
		return isTransportKey(key) || strings.HasSuffix(key, ".promisor") || strings.HasSuffix(key, ".partialclonefilter")
	})
}

// Temporary returns an empty repository with the same remotes and credentials, until cleanup is called.
func (s *Setup) Temporary() (repo Repo, cleanup func(), err error) {
	return s.temporary(Repo{}, nil, isTransportKey)
}

// Side is [Setup.Temporary] for a repository that stays in dir. It is made if it is not there.
func (s *Setup) Side(dir string) (Repo, error) {
	if _, err := os.Stat(filepath.Join(dir, "HEAD")); err != nil {
		if err := s.create(dir, nil); err != nil {
			return Repo{}, err
		}
	}
	return s.open(Repo{}, dir, isTransportKey), nil
}

func (s *Setup) temporary(base Repo, files map[string]string, inherit func(key string) bool) (Repo, func(), error) {
	dir, err := os.MkdirTemp("", "provenance-")
	if err != nil {
		return Repo{}, nil, err
	}
	cleanup := func() { _ = os.RemoveAll(dir) } // nothing more can be done about it
	if err := s.create(dir, files); err != nil {
		cleanup()
		return Repo{}, nil, err
	}
	return s.open(base, dir, inherit), cleanup, nil
}

// create does what git init does, without a process and without the user's templates.
func (s *Setup) create(dir string, files map[string]string) error {
	for _, name := range []string{"objects/info", "refs"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o700); err != nil {
			return err
		}
	}
	config := fmt.Sprintf("[core]\nrepositoryFormatVersion = 1\nsharedRepository = 0600\nlogAllRefUpdates = false\n[extensions]\nobjectFormat = %s\n",
		cmp.Or(s.value("extensions.objectformat"), "sha1"))
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/none\n"), 0o600))
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return err
}

// open overrides every variable by which a hook's environment names the user's repository.
// Settings travel in variables, since they may hold credentials.
func (s *Setup) open(base Repo, dir string, inherit func(key string) bool) Repo {
	env := append([]string(nil), base.Env...)
	env = append(env, "GIT_DIR="+dir, "GIT_COMMON_DIR="+dir, "GIT_WORK_TREE="+s.Top, "GIT_CONFIG_PARAMETERS=",
		"GIT_OBJECT_DIRECTORY="+filepath.Join(dir, "objects"), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
	entries := []configEntry{{key: "core.hooksPath", value: os.DevNull}}
	for _, entry := range s.entries {
		if entry.own && inherit(entry.key) {
			entries = append(entries, entry)
		}
	}
	for i, entry := range entries {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, entry.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, entry.value))
	}
	return Repo{Dir: s.Top, Env: append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(entries)))}
}
