// Package forge talks to GitHub, GitLab and Gitea. It says what a CI job is for, keeps a comment on
// the job's pull request, and finds a failed run with its logs.
package forge
