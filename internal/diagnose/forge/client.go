package forge

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/textproto"
	"os"
	"os/exec"
	"strings"

	"provenance/internal/base/hint"
)

// client is a forge's own program, gh or glab. It has the user's login, so no token passes through us.
type client struct{ program, homepage string }

var (
	gh   = client{"gh", "https://cli.github.com"}
	glab = client{"glab", "https://gitlab.com/gitlab-org/cli"}
)

const orGiveTheLog = "or download the log and pass it with --log"

func (c client) command(ctx context.Context, arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.program, arguments...)

	// These would put colours into the output, or make each request look for a new version.
	cmd.Env = append(os.Environ(), "NO_COLOR=1", "CLICOLOR_FORCE=0", "GH_FORCE_TTY=", "GLAB_CHECK_UPDATE=false")
	return cmd
}

// isLoggedIn asks the program's settings, and not the host.
func (c client) isLoggedIn(ctx context.Context, host string) bool {
	user, err := c.command(ctx, "config", "get", "user", "--host", host).Output()
	return err == nil && len(bytes.TrimSpace(user)) > 0
}

// apiAt returns the API of a host, for reading only.
func (c client) apiAt(ctx context.Context, host string) (api, error) {
	usage, err := c.command(ctx, "api", "--help").Output()
	if errors.Is(err, exec.ErrNotFound) {
		err := fmt.Errorf("the runs of %s are read with %s, which is not on the PATH", host, c.program)
		return api{}, hint.Wrap(err, "install it from %s, %s", c.homepage, orGiveTheLog)
	}

	// From 2.97, gh prints no log with colours in it unless it gets this option, which older versions refuse.
	arguments := []string{"api", "--hostname", host, "--include"}
	if option := "--allow-escape-sequences"; bytes.Contains(usage, []byte(option)) {
		arguments = append(arguments, option)
	}

	howToLogIn := fmt.Sprintf("check your login with '%s auth status', %s", c.program, orGiveTheLog)
	send := func(ctx context.Context, _, path string, _ []byte) (response, error) {
		answer, err := c.request(ctx, append(arguments[:len(arguments):len(arguments)], path[1:]))
		if err != nil {
			return response{}, hint.Wrap(err, "%s", howToLogIn)
		}
		return answer, nil
	}
	return api{send: send, howToLogIn: howToLogIn}, nil
}

// request runs the program, which prints a status line, headers and a body as HTTP has them.
func (c client) request(ctx context.Context, arguments []string) (response, error) {
	var stderr strings.Builder
	cmd := c.command(ctx, arguments...)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return response{}, err
	}

	output, readErr := readAnswer(stdout)
	stdout.Close()
	runErr := cmd.Wait()
	if readErr != nil {
		return response{}, readErr
	}

	// The program also fails when the forge says no, and then the status tells more.
	answer, isResponse := parseResponse(output)
	if !isResponse || (runErr != nil && answer.status == http.StatusOK) {
		return response{}, fmt.Errorf("%s failed: %.300s", c.program, strings.TrimSpace(stderr.String()))
	}
	return answer, nil
}

func parseResponse(output []byte) (answer response, isResponse bool) {
	rest := bytes.NewReader(output)
	buffered := bufio.NewReader(rest)
	head := textproto.NewReader(buffered)

	var protocol string
	statusLine, _ := head.ReadLine()
	_, statusErr := fmt.Sscan(statusLine, &protocol, &answer.status)
	header, headerErr := head.ReadMIMEHeader()

	answer.header = http.Header(header)
	answer.body = output[len(output)-rest.Len()-buffered.Buffered():]
	return answer, statusErr == nil && headerErr == nil
}
