package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// CommonDir returns the directory that all worktrees of the repository share, or "" if there is no repository.
func (r Repo) CommonDir(ctx context.Context) string {
	here, _ := filepath.Abs(r.Dir)
	if checkout, found := Locate(here); found && os.Getenv("GIT_DIR") == "" {
		return checkout.CommonDir
	}
	commonDir, _ := r.Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	return commonDir
}

// RecentIDs returns the ids of the newest commits on the branches of the repository that has its
// worktree at top. It ignores the variables by which a hook's environment names another one.
func RecentIDs(ctx context.Context, top string, count int) []string {
	args := []string{"rev-list", "--ignore-missing", "--max-count=" + strconv.Itoa(count), "--branches", "--remotes", "HEAD"}
	cmd, _ := Repo{Dir: top}.command(ctx, args)
	cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY"}, name)
	})

	out, _ := cmd.Output() // a repository that cannot be read has no history in common with any
	return strings.Fields(string(out))
}

// IgnoresCase reports whether git takes the checkout's file system to ignore letter case.
func (r Repo) IgnoresCase(ctx context.Context) bool {
	value, _ := r.Line(ctx, "config", "--type=bool", "core.ignoreCase") // it fails if that is not set
	return value == "true"
}

// RemoteURLs returns the addresses of all remotes, as they are configured.
func (r Repo) RemoteURLs(ctx context.Context) (urls []string) {
	out, _ := r.Output(ctx, "config", "--null", "--get-regexp", `^remote\..*\.(push)?url$`) // it fails if there is none
	for _, entry := range splitNUL(out) {
		_, url, _ := strings.Cut(entry, "\n")
		urls = append(urls, url)
	}
	return urls
}
