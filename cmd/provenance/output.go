package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"provenance/internal/diagnose/triage"
	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// output is the flags that choose the form of a report.
type output struct {
	json, public bool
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
	cmd.Flags().Var(&o.format, "format", "print text, markdown or html; the last two are redacted")
	cmd.Flags().BoolVar(&o.public, "public", false,
		"leave out the text of transcripts that are unshared, encrypted or on a separate remote")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	completeFlag(cmd, "format", oneOf(formats...))
}

func (o *output) isText() bool { return !o.json && o.format == "text" }

// forReaders takes out of an answer what those who will read this output may not see.
func forReaders[T any](ctx context.Context, app *app, o *output, answer T) (T, error) {
	if o.public {
		answer = privacy.For(privacy.Public, answer)
	}
	return forJobLog(ctx, app, answer)
}

func (o *output) writeCommits(ctx context.Context, app *app, r *service.Request, revision string, answer resolver.Report) error {
	answer, err := forReaders(ctx, app, o, answer)
	if err != nil {
		return err
	}

	document := report.OfCommits(answer)
	document.IsReview = view.IsReview(revision, answer)
	if o.format == "html" {
		document = document.WithChange(r.Change(ctx, revision))
	}
	if o.public {
		document.Change = privacy.For(privacy.Public, document.Change)
	}

	return o.write(ctx, app, answer, document, func(p *report.Printer) {
		if document.IsReview {
			p.Review(view.ReviewOf(answer.Commits))
		} else {
			p.Show(answer.Commits[0])
		}
	})
}

func (o *output) writeTriage(ctx context.Context, app *app, answer triage.Report) error {
	answer, err := forReaders(ctx, app, o, answer)
	if err != nil {
		return err
	}
	return o.write(ctx, app, answer, report.OfTriage(answer), func(p *report.Printer) { p.Triage(answer) })
}

// write prints the chosen one of a report's forms.
func (o *output) write(
	ctx context.Context, app *app, value any, document report.Document, text func(*report.Printer),
) error {
	if o.json {
		return report.JSON(os.Stdout, value, true)
	}
	if o.format == "text" {
		return printText(text)
	}

	document.Rules = app.service(ctx).Rules()
	return o.writeDocument(ctx, app, document)
}

// document is an answer that redacts itself as it is written.
type document interface {
	Markdown(context.Context, io.Writer, *privacy.Gate) error
	HTML(context.Context, io.Writer, *privacy.Gate) error
}

func (o *output) writeDocument(ctx context.Context, app *app, answer document) error {
	gate, err := app.gate(ctx)
	if err != nil {
		return err
	}
	if o.format == "html" {
		return answer.HTML(ctx, os.Stdout, gate)
	}
	return answer.Markdown(ctx, os.Stdout, gate)
}
