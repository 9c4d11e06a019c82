//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"
)

// gitea is a real forge on loopback, with the user "dev".
type gitea struct {
	// machine is the server's own.
	machine           *sandbox
	dir               string
	httpPort, sshPort int
	// token may do everything.
	token string
}

// Nothing here makes Gitea look outside: no avatars, no updates, and both servers on loopback.
const giteaSettings = `RUN_USER = nobody
WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
OFFLINE_MODE = true
START_SSH_SERVER = true
SSH_LISTEN_HOST = 127.0.0.1
SSH_DOMAIN = 127.0.0.1
SSH_PORT = %[3]d
BUILTIN_SSH_SERVER_USER = git
SSH_SERVER_HOST_KEYS = ssh/host
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
MODE = file
`

func startGitea(machine *sandbox) *gitea {
	t := machine.t
	if err := machine.command("setpriv", append(asNobody, "true")...).Run(); err != nil {
		missing(t, fmt.Errorf("only root can start Gitea as nobody: %w", err))
	}

	g := &gitea{machine: machine, dir: filepath.Join(machine.home, "gitea")}
	g.httpPort = machine.freePort()
	g.sshPort = machine.freePort()
	machine.write("gitea/app.ini", fmt.Sprintf(giteaSettings, g.dir, g.httpPort, g.sshPort))

	// Gitea does not run as root, and nobody else can reach the directory that it is installed in.
	machine.run("cp", program(t, "gitea"), g.dir)
	machine.sh("mkdir -p ~/gitea/data/ssh")
	machine.run(program(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", g.dir+"/data/ssh/host")
	machine.sh("chown -R nobody:nogroup ~/gitea && chmod a+x ~/..")
	machine.repo = g.dir
	machine.env = append(machine.env, "HOME="+g.dir, "TMPDIR="+g.dir, "USER=nobody", "PATH=/usr/bin:/bin")

	g.run("migrate")
	g.run("admin user create --username dev --password dummy-pass-123 --email dev@example.com --must-change-password=false")
	g.token = g.newToken("all")

	server := machine.command("setpriv", g.arguments("web")...)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test has killed it
	g.await("GET", "/version", nil)
	return g
}

var asNobody = []string{"--reuid=nobody", "--regid=nogroup", "--clear-groups"}

func (g *gitea) arguments(command string) []string {
	return append(append(asNobody, g.dir+"/gitea", "--config", g.dir+"/app.ini"), strings.Fields(command)...)
}

func (g *gitea) run(command string) string {
	return g.machine.run("setpriv", g.arguments(command)...)
}

func (s *sandbox) freePort() int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		s.t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func (g *gitea) newToken(scopes string) string {
	return g.run("admin user generate-access-token --username dev --raw --scopes " + scopes + " --token-name " + scopes)
}

func (g *gitea) url() string { return fmt.Sprintf("http://127.0.0.1:%d", g.httpPort) }

// newRepository makes a private repository, and returns its address.
func (g *gitea) newRepository(name string) string {
	g.await("POST", "/user/repos", object{"name": name, "private": true, "default_branch": "main"})
	return g.url() + "/dev/" + name + ".git"
}

// logIn gives a user's git a token, which Gitea takes as the password.
func (g *gitea) logIn(user *sandbox, token string) {
	user.write(".git-credentials", fmt.Sprintf("http://dev:%s@127.0.0.1:%d\n", token, g.httpPort))
	user.run("git", "config", "--global", "credential.helper", "store")
}

// await calls the API until it succeeds, since Gitea takes in a push or a pull request in the background.
func (g *gitea) await(method, path string, body object) string {
	g.machine.t.Helper()
	deadline := time.Now().Add(commandLimit / 4)
	for {
		answer, err := g.call(method, path, body)
		if err == nil {
			return answer
		}
		if time.Now().After(deadline) {
			g.machine.t.Fatalf("%s %s: %v", method, path, err)
		}
		time.Sleep(250 * time.Millisecond)
	}
}

func (g *gitea) call(method, path string, body object) (string, error) {
	content, err := json.Marshal(body)
	if err != nil {
		return "", err
	}
	request, err := http.NewRequest(method, g.url()+"/api/v1"+path, bytes.NewReader(content))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"Authorization": {"token " + g.token}, "Content-Type": {"application/json"}}

	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()

	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return string(answer), err
}

// comments returns the text of each comment on the shop's first pull request.
func (g *gitea) comments() (texts []string) {
	answer := g.await("GET", "/repos/dev/shop/issues/1/comments", nil)
	for _, comment := range decode[[]struct{ Body string }](g.machine, answer) {
		texts = append(texts, comment.Body)
	}
	return texts
}
