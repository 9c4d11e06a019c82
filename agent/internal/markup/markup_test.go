package markup

import "testing"

func TestRequestIsThePersonsWords(t *testing.T) {
	for prompt, want := range map[string]string{
		"<system_instruction>Be brief.</system_instruction>\n\nAdd tax.":               "Add tax.",
		"Add tax.\n<environment_details>\nTime: noon\n</environment_details>":          "Add tax.",
		"<editor-context>a.go</editor-context>\n<user_query>\nAdd tax.\n</user_query>": "Add tax.",
		"<error_log>no such file</error_log> Why?":                                     "<error_log>no such file</error_log> Why?",
		"<context>A shop.</context> Add tax.":                                          "<context>A shop.</context> Add tax.",
		"<system_instruction>Be brief.</system_instruction>":                           "<system_instruction>Be brief.</system_instruction>",
		"Is 2 > 1, and is x>": "Is 2 > 1, and is x>",
	} {
		if got := Request(prompt); got != want {
			t.Errorf("%q gives %q, want %q", prompt, got, want)
		}
	}
}
