// Package markup turns untrusted text into HTML: Markdown as agents write it, code with syntax colours, and
// text with the matches of a filter marked. Every byte of the text is escaped, and the only attributes are classes
// and numbers, so there are no links, images or raw HTML.
//
// No library does this work, because git hooks start this program: goldmark and rsc.io/markdown add 0.7 to 1.4 ms
// to every start, and chroma reads all its lexers then.
package markup
