package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// throwawayView returns a throwaway view of the repository: the same objects, refs, HEAD, worktree,
// remotes and credentials, in a temporary git directory. What [Repo.Fetch] brings into the view,
// and the shallow state that results, never reach the repository. It has no index and no reflogs.
//
// The view lasts until cleanup is called.
func (r Repo) throwawayView(ctx context.Context, setup *Setup) (view Repo, cleanup func(), err error) {
	refs, err := r.Output(ctx, "show-ref", "--head")
	if err != nil && ExitCode(err) != 1 { // 1: no refs
		return Repo{}, nil, err
	}
	files := map[string]string{
		"objects/info/alternates": filepath.ToSlash(filepath.Join(setup.CommonDir, "objects")) + "\n",
		"packed-refs":             string(refs),
	}

	// HEAD is listed first, if it has a commit, and belongs in a file of its own.
	first, rest, _ := strings.Cut(string(refs), "\n")
	if head, isHead := strings.CutSuffix(first, " HEAD"); isHead {
		files["HEAD"] = head + "\n"
		files["packed-refs"] = rest
	}

	if shallow, err := os.ReadFile(filepath.Join(setup.CommonDir, "shallow")); err == nil {
		files["shallow"] = string(shallow)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return Repo{}, nil, err
	}

	// A partial clone's view must be able to load what the clone lacks.
	return setup.temporary(r, files, func(key string) bool {
		isPartialCloneKey := strings.HasSuffix(key, ".promisor") || strings.HasSuffix(key, ".partialclonefilter")
		return isTransportKey(key) || isPartialCloneKey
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

	config := "[core]\nrepositoryFormatVersion = 1\nsharedRepository = 0600\nlogAllRefUpdates = false\n" +
		"[extensions]\nobjectFormat = " + cmp.Or(s.value("extensions.objectformat"), "sha1") + "\n"
	write := func(name, content string) error {
		return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
	}

	err := errors.Join(write("config", config), write("HEAD", "ref: refs/heads/none\n"))
	for name, content := range files {
		err = errors.Join(err, write(name, content))
	}
	return err
}

// open returns the repository in dir, with the settings that inherit picks.
func (s *Setup) open(base Repo, dir string, inherit func(key string) bool) Repo {
	// Every variable by which a hook's environment names the user's repository is overridden.
	env := append(slices.Clone(base.Env),
		"GIT_DIR="+dir,
		"GIT_COMMON_DIR="+dir,
		"GIT_WORK_TREE="+s.Top,
		"GIT_CONFIG_PARAMETERS=",
		"GIT_OBJECT_DIRECTORY="+filepath.Join(dir, "objects"),
		"GIT_INDEX_FILE="+filepath.Join(dir, "index"),
	)

	entries := []configEntry{{key: "core.hooksPath", value: os.DevNull}}
	for _, entry := range s.entries {
		if entry.isLocal && inherit(entry.key) {
			entries = append(entries, entry)
		}
	}

	// Settings travel in variables, since they may hold credentials.
	for i, entry := range entries {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, entry.key))
		env = append(env, fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, entry.value))
	}
	env = append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(entries)))

	return Repo{Dir: s.Top, Env: env}
}
