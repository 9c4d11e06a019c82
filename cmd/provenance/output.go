package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"provenance/internal/report"
	"provenance/internal/triage"
	"provenance/resolver"
)

// output is the flags that choose the form of a report.
type output struct {
	json bool
	format       format
}

// format is the value of --format.
type format string

var formats = []string{"text", "markdown", "html"}

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "FORMAT" }

func (f *format) Set(name string) error {
	if !slices.Contains(formats, name) {
		return errors.New("want text, markdown or html")
	}
	*f = format(name)
	return nil
}

func (o *output) addFlags(cmd *cobra.Command) {
	o.format = "text"
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON")
	cmd.Flags().Var(&o.format, "format", "print text, or markdown or html with secrets redacted")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	completeFlag(cmd, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// write prints a report in the chosen form.
func (o *output) write(ctx context.Context, app *app, value any, text func(*report.Printer)) error {
	if o.json {
		return report.JSON(os.Stdout, value, true)
	}
	if o.format == "text" {
		return printText(text)
	}
	var document report.Document
	switch value := value.(type) {
	case resolver.Report:
		document = report.OfCommits(value)
	case triage.Report:
		document = report.OfTriage(value)
	default:
		return fmt.Errorf("no %s form of %T", o.format, value)
	}
	redactor, err := app.redactor(ctx)
	if err != nil {
		return err
	}
	if o.format == "html" {
		return document.HTML(ctx, os.Stdout, redactor)
	}
	return document.Markdown(os.Stdout, redactor)
}
