// Package setup installs, checks and removes the git hooks, and the agents' extensions and skill.
//
// Every hook is the same few lines of sh, which start the program and never fail. Where they go depends on
// what runs the hooks:
//
//   - Git 2.54 and later reads them from its configuration (config.go).
//   - An older git runs files, so they go at the top of each, between two marks (hookfile.go, block.go).
//     A hook that is no shell script is moved aside, and run from there (aside.go).
//   - husky, pre-commit and lefthook write those files anew, so the lines go into one that they call (lefthook.go).
//   - New clones get the files from git's template (template.go).
package setup
