package main

import (
	"bytes"
	"testing"
)

// execute runs the command in this process and returns its standard output.
func execute(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var out bytes.Buffer
	root := newRoot()
	root.SetOut(&out)
	root.SetErr(t.Output())
	root.SetArgs(args)
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestUnknownFlagIsAnError(t *testing.T) {
	if out, err := execute(t, "--no-such-flag"); err == nil || out != "" {
		t.Fatalf("error %v, output %q", err, out)
	}
}
