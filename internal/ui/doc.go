// Package ui groups the ways in which an answer is shown: view decides what is said, report words it
// as text, Markdown and HTML, server offers it over HTTP and MCP, and picker lists sessions in a terminal.
package ui
