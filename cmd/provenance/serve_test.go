package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// served FILE waits until a server has written its URL and password to FILE, and sets $URL and $PASSWORD.
	scriptCommands["served"] = func(ts *testscript.TestScript, _ bool, args []string) {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			output, _ := os.ReadFile(ts.MkAbs(args[0])) // the shell may not have made it yet
			url, password := "", ts.Getenv(passwordVariable)
			if _, _ = fmt.Sscanf(string(output), "%s\npassword: %s", &url, &password); password != "" && strings.HasSuffix(string(output), "\n") {
				ts.Setenv("URL", url)
				ts.Setenv("PASSWORD", password)
				return
			}
		}
		ts.Fatalf("the server did not start")
	}
	// get STATUS PATH asks that server, and makes the body the standard output.
	scriptCommands["get"] = func(ts *testscript.TestScript, _ bool, args []string) {
		request, err := http.NewRequest(http.MethodGet, ts.Getenv("URL")+args[1], nil)
		ts.Check(err)
		request.SetBasicAuth("anyone", ts.Getenv("PASSWORD"))
		response, err := http.DefaultClient.Do(request)
		ts.Check(err)
		defer response.Body.Close()
		_, err = io.Copy(ts.Stdout(), response.Body)
		ts.Check(err)
		if !strings.HasPrefix(response.Status, args[0]) {
			ts.Fatalf("status %s, want %s", response.Status, args[0])
		}
	}
}
