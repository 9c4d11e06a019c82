package cilog

import "strings"

// jobMarks are those of the CI systems, and of what starts the tools in a job.
func jobMarks() []mark {
	return []mark{
		prefixed(`[1-9]`, jobFailed, "Process completed with exit code ", "Done. Your build exited with ",
			"Exited with code exit status ", "🚨 Error: The command exited with status "),
		prefixed(``, jobFailed, "ERROR: Job failed", "Finished: FAILURE", "Finished: UNSTABLE"),
		prefixed(`\.?$`, jobPassed, "Job succeeded", "Finished: SUCCESS", "Done. Your build exited with 0"),
		prefixed(`$`, gitHubJobEnds, "Cleaning up orphan processes"),

		prefixed(``, stepStarts, "##[group]Run "),
		prefixed(`.*" exited with 0\.$`, stepStarts, `The command "`),
		prefixed(`.*" (?:failed and )?exited with [1-9]`, toolFailed, `The command "`),
		prefixed(``, sectionEnds, "##[group]", "##[endgroup]", "##[section]", "::group::", "::endgroup::",
			"section_start:", "section_end:", "travis_time:", "travis_fold:"),

		prefixed(`(?:\[\d+\])?: Entering directory .(.+).$`, directoryChanges, "make"),
		prefixed(`(?:\[\d+\])?: \*\*\* `, toolFailed, "make"),
		prefixed(``, toolFailed, "npm ERR! ", "npm error ", "error Command failed", "ELIFECYCLE ",
			"ESLint found too many warnings"),
		containing(": commands[", `([\w.-]+)(?: run-test)?: commands\[\d+\]`, environmentStarts), // tox
	}
}

// withoutAnnotation takes off the tag that GitHub gives to errors and warnings.
func (r *plainReader) withoutAnnotation(line string) string {
	if rest, isError := strings.CutPrefix(line, "##[error]"); isError {
		r.found.signs.annotated = true
		return rest
	}
	return strings.TrimPrefix(line, "##[warning]")
}

func jobFailed(r *plainReader, groups []string) bool {
	r.found.signs.jobFailed = true
	return partEnds(r, groups)
}

func jobPassed(r *plainReader, groups []string) bool {
	r.found.signs.jobPassed = true
	return partEnds(r, groups)
}

// gitHubJobEnds does not say how it went, but a job that failed has an error before it.
func gitHubJobEnds(r *plainReader, groups []string) bool {
	if r.found.signs.annotated {
		return jobFailed(r, groups)
	}
	return jobPassed(r, groups)
}

// stepStarts shows that the job has got past the step before.
func stepStarts(r *plainReader, groups []string) bool {
	r.found.dropHarmless()
	return partEnds(r, groups)
}

func environmentStarts(r *plainReader, groups []string) bool {
	r.environment = groups[1]
	return partEnds(r, groups)
}
