//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// The hook publishes over SSH. A reader gets the sessions over HTTP, with a token that cannot change them.
func TestSharingOverSSH(t *testing.T) {
	t.Parallel()
	forge := startGitea(newSandbox(t))
	shop := forge.newRepository("shop")

	author := newSandbox(t)
	author.enterDemo()
	author.run(program(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", author.home+"/key")
	forge.await("POST", "/user/keys", object{"title": "laptop", "key": author.sh("cat ~/key.pub")})
	author.write("known_hosts", fmt.Sprintf("[127.0.0.1]:%d %s\n", forge.sshPort, forge.machine.sh("cat data/ssh/host.pub")))
	ssh := fmt.Sprintf("%s -F /dev/null -i %[2]s/key -o IdentitiesOnly=yes -o IdentityAgent=none -o UserKnownHostsFile=%[2]s/known_hosts",
		program(t, "ssh"), author.home)
	author.run("git", "config", "core.sshCommand", ssh)
	author.run("git", "remote", "set-url", "origin", fmt.Sprintf("ssh://git@127.0.0.1:%d/dev/shop.git", forge.sshPort))

	// The check for a public remote would go to port 443, which is not the forge's.
	author.run("git", "config", "http.proxy", forge.url())

	// The demo's commits are older than the moment at which sharing starts.
	author.sh("provenance install && provenance share enable && git config provenance.shareSince 1")
	author.sh("git config provenance.timeout 120")
	author.wantText(author.sh("git push origin main 2>&1"), "provenance: shared")

	reader := newSandbox(t)
	forge.logIn(reader, forge.newToken("read:repository"))
	reader.clone(shop, "reader", "--depth=1")
	reader.wantText(reader.run("provenance", "show"), shopPrompt, "Tax (subagent)")
	reader.wantText(reader.run("provenance", "verify", "HEAD~4..HEAD"), "3 traced, 1 with no sign")

	root := reader.show("Round tax per line")[0].Root.ID
	reader.run("provenance", "share", "enable")
	reader.wantText(reader.fails("provenance", "share", "forget", root), "403")

	author.run("provenance", "share", "forget", root)
	reader.wantText(reader.fails("provenance", "verify", "HEAD~4..HEAD"), "withdrawn")
}

// gitlab-ci-local runs the YAML of docs/reference/ci.md. GitLab's own clone and job token are not covered.
func TestGitLabJob(t *testing.T) {
	t.Parallel()
	tool := npmTool(t, "gitlab", ".bin/gitlab-ci-local")
	program(t, "rsync")

	author := newSandbox(t)
	author.enterDemo()
	base := author.sh("git rev-parse origin/main")
	author.sh("provenance share enable && git push origin HEAD:topic && provenance share push origin/main..HEAD")

	runner := newSandbox(t)
	runner.useGo()
	runner.addToPath(program(t, "node"))
	runner.clone("file://"+author.home+"/origin.git", "job", "--depth=1", "--branch=topic")
	for _, job := range blocksOf(t, "reference/ci.md", "yaml") {
		if strings.Contains(job, "after_script") {
			runner.write("job/.gitlab-ci.yml", job)
		}
	}

	log := runner.fails(tool, "--force-shell-executor", "--no-color", "--variable", "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base)
	runner.wantText(log, author.find("Round tax per line")[:7]+" most likely caused", "Tax (subagent)")
	runner.wantText(runner.sh("cat provenance.html"), shopPrompt)
}
