package main

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"provenance/internal/base/hint"
	"provenance/internal/ui/server"
)

func init() { commands = append(commands, newServeCommand) }

const passwordVariable = "PROVENANCE_SERVER_PASSWORD"

func newServeCommand(app *app) *cobra.Command {
	var port uint16
	cmd := &cobra.Command{
		Use:     "serve",
		GroupID: groupExplore,
		Short:   "Browse commits and sessions in a browser, or read them over HTTP",
		Long: `Serve pages for a browser, and a read-only API that /openapi.json describes, on 127.0.0.1.

The first line of output is the URL. Every request needs HTTP Basic authentication, with any user
name and the password in ` + passwordVariable + `. Without that variable, a password is
made and printed.`,
		Example: `  provenance serve
  curl -u ":$` + passwordVariable + `" 'http://127.0.0.1:7768/api/session?parentID=null'`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			backend := server.Backend{Service: app.service(cmd.Context()), Version: version()}
			if _, err := backend.Store(); err != nil {
				return err
			}

			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(port)})
			if err != nil {
				return hint.Wrap(err, "choose another with --port; --port 0 takes any that is free")
			}
			fmt.Printf("http://%s\n", listener.Addr())

			password := os.Getenv(passwordVariable)
			if password == "" {
				password = rand.Text()
				fmt.Printf("password: %s (with any user name)\n", password)
			}

			return backend.Serve(cmd.Context(), listener, password)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 7768, "listen on port `N`; 0 takes any that is free")
	app.addNoFetchFlag(cmd)
	return cmd
}
