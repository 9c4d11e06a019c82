package main

import (
	"os"

	"github.com/spf13/cobra"

	"provenance/internal/base/hint"
	"provenance/internal/diagnose/forge"
	"provenance/internal/diagnose/triage"
)

// subjectFlags say which failures triage and bisect are to explain.
type subjectFlags struct {
	logs []string
	run  string
}

func (s *subjectFlags) addFlags(cmd *cobra.Command, logUsage string) {
	cmd.Flags().StringArrayVar(&s.logs, "log", nil, logUsage)
	cmd.Flags().StringVar(&s.run, "ci", "", "fetch the logs and the range of a failed `RUN`, given by its id or address")
	cmd.Flags().Lookup("ci").NoOptDefVal = forge.Latest
}

// request takes the arguments: a range and, after --ci, a run. Either may be left out.
func (s *subjectFlags) request(app *app, args []string) (triage.Request, error) {
	request := triage.Request{Run: s.run}
	for _, argument := range args {
		switch {
		case request.Run == forge.Latest && forge.IsRun(argument):
			request.Run = argument
		case request.Range == "":
			request.Range = argument
		default:
			err := usagef("%.80q and %.80q cannot both be the range", request.Range, argument)
			return triage.Request{}, hint.Wrap(err, "write it as GOOD..BAD")
		}
	}

	for _, name := range s.logs {
		log, err := app.openLog(name)
		if err != nil {
			return triage.Request{}, err
		}
		request.Logs = append(request.Logs, log)
	}
	return request, nil
}

func (a *app) openLog(name string) (triage.Log, error) {
	if name == "-" && isTerminal(os.Stdin) {
		err := usagef("--log -: standard input is a terminal")
		return triage.Log{}, hint.Wrap(err, "pipe the log in, or name its file")
	}
	if name == "-" {
		return triage.Log{Name: "standard input", Reader: os.Stdin}, nil
	}

	file, err := os.Open(name)
	if err != nil {
		return triage.Log{}, hint.Wrap(err, "--log takes a job's output or a JUnit file, or - for standard input")
	}
	a.closers = append(a.closers, file.Close)
	return triage.Log{Name: name, Reader: file}, nil
}
