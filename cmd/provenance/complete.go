package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"provenance/internal/ui/report"
	"provenance/sessionstore"
)

// completeFirst completes a command's one argument, or a flag's value, from the given lists in their order.
// A shell has nowhere to show an error, so a list that fails is empty.
func completeFirst(lists ...func(context.Context) []cobra.Completion) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		rangeStart := ""
		if at := strings.LastIndex(typed, ".."); at >= 0 {
			rangeStart = typed[:at+len("..")]
		}

		var completions []cobra.Completion
		for _, list := range lists {
			for _, completion := range list(cmd.Context()) {
				if len(args) == 0 && strings.HasPrefix(rangeStart+completion, typed) {
					completions = append(completions, rangeStart+completion)
				}
			}
		}
		return completions, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func oneOf(values ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
}

func (a *app) completeCommits(ctx context.Context) []cobra.Completion {
	commits, _ := a.repo.Line(ctx, "log", "--no-show-signature", "-30", "--format=%h%x09%s")
	branches, _ := a.repo.Line(ctx, "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes")
	return strings.FieldsFunc(report.Inert("HEAD\n"+commits+"\n"+branches), func(r rune) bool { return r == '\n' })
}

func (a *app) completeSessions(ctx context.Context) []cobra.Completion {
	store, err := a.service(ctx).Store()
	if err != nil || store.Refresh(ctx) != nil {
		return nil
	}
	page, _ := store.List(ctx, sessionstore.Query{Parent: sessionstore.Roots()})
	listings, _ := store.Listings(ctx, page.Data)

	var completions []cobra.Completion
	for i, listing := range listings {
		for _, id := range []string{listing.ShortID, page.Data[i].ID} {
			completions = append(completions, cobra.CompletionWithDesc(id, report.Line(page.Data[i].Title)))
		}
	}
	return completions
}
