package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"provenance/internal/report"
)

// output is the flags that choose the form of a report.
type output struct {
	json bool
}

func (o *output) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON")
}

// write prints a report in the chosen form.
func (o *output) write(_ context.Context, _ *app, value any, text func(*report.Printer)) error {
	if o.json {
		return report.JSON(os.Stdout, value, true)
	}
	return printText(text)
}
