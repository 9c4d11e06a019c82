// Package e2e tests the built command with the real programs that people use it with: coding
// agents (against a scripted model), hook managers, a browser and the release tools.
//
// The tests are behind the build tag e2e, and need Linux on amd64. See docs/internals/testing.md.
package e2e
