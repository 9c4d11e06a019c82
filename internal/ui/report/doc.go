// Package report renders results as text, Markdown and HTML. Package view decides what is said, and this one
// the words and the layout.
//
// A file is named for its subject and its form:
//
//   - *_text.go has the methods of [Printer], for a terminal or a pipe.
//   - *_markdown.go has what goes into a pull request or a job's summary, within a budget of size.
//   - html*.go and the templates in html/ have the exported report and the server's pages.
//   - *words.go has the phrases that the forms share.
//
// Text from a transcript, a commit or a log is untrusted. It must pass [Inert] or [Line] on its way to a
// terminal, and code, fenced or prose on its way to Markdown.
package report
