// Package cilog reads failures from the logs of CI jobs and from JUnit XML.
//
// One reader serves every tool, since a log seldom says which tool printed a line. Each format has a file
// with its marks: the lines that say where a test's output starts and ends, and how the test went. The lines
// between two marks are a section, and any FILE:LINE in it counts as a place if the repository has that file.
// What is a failure is decided at the end of the log, because a later line may say that the test passed
// when it was run again, or that the job was green.
//
// To add a format, write its marks in a file of its own, list them in marks.go, and put a log in testdata/logs.
package cilog
