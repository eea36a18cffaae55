package main

import (
	"strings"
	"testing"
)

// These need no set-up. Package e2e tests the rest of the notebook commands.
func TestCommandsWithoutASetUp(t *testing.T) {
	t.Setenv("TNKIT_HOME", t.TempDir())
	t.Setenv("JUPYTER_DATA_DIR", t.TempDir())
	for _, c := range []struct{ args, out, err string }{
		{"version", "GoNB v0.", ""},
		{"completion bash", "__start_tnkit", ""},
		{"completion zsh", "#compdef tnkit", ""},
		{"completion fish", "complete -c tnkit", ""},
		{"__complete unin", "uninstall\t", ""},
		{"__complete run 01", "ipynb\n", ""},
		{"uninstall", "Nothing is set up", ""},
		{"doctor", `it is not set up; run "tnkit install"`, "not in order"},
		{"run absent.ipynb", "", "there is no notebook absent.ipynb"},
	} {
		out, err := execute(t, strings.Fields(c.args)...)
		if !strings.Contains(out, c.out) || (err == nil) != (c.err == "") || err != nil &&
			!strings.Contains(err.Error(), c.err) {
			t.Errorf("tnkit %s: error %v, output %.300q", c.args, err, out)
		}
	}
}
