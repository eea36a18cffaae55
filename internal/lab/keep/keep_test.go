package keep

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
)

// Package os reports to the watcher only in a cell, so here the evaluations do so themselves.
func TestWhenAValueIsComputedAgain(t *testing.T) {
	oldSlow, oldStderr := slow, stderr
	t.Cleanup(func() { slow, stderr = oldSlow, oldStderr })
	var (
		v      Variable
		used   []int
		failed error
	)
	nothing := func() {}
	write := func(content string) func() {
		return func() {
			// The size and the time of modification stay as they were.
			err := errors.Join(os.WriteFile("new", []byte(content), 0o600),
				os.Chtimes("new", time.Unix(1, 0), time.Unix(1, 0)), os.Rename("new", "data"))
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	closure := func() { v.Uses = append(v.Uses, new(func() int { return used[0] })) }
	for _, c := range []struct {
		name                    string
		before, during, between func()
		again                   bool
		note                    string
	}{
		{"nothing changes", nothing, nothing, nothing, false, ""},
		{"it is quick", func() { slow = time.Hour }, nothing, nothing, true, ""},
		{"its own cell runs", nothing, nothing, func() { v.Own = true }, true, ""},
		{"its recipe changes", nothing, nothing, func() { v.Recipe = "another" }, true, ""},
		{"what it uses changes", nothing, nothing, func() { used[0]++ }, true, ""},
		{"the environment changes", nothing, nothing, func() { t.Setenv("TNKIT_TEST", "1") }, true, ""},
		{"the folder changes", nothing, nothing, func() { t.Chdir(t.TempDir()) }, true, ""},
		{"its file is replaced", write("a"), func() { watcher.Open("data") }, write("b"), true, ""},
		{"a file appears", nothing, func() { watcher.Stat("data") }, write("a"), true, ""},
		{"a folder's entries change", nothing, func() { watcher.Open(".") }, write("a"), true, ""},
		{"it did not list that folder", nothing, func() { watcher.Stat(".") }, write("a"), false, ""},
		{"it fails", nothing, func() { failed = os.ErrInvalid }, nothing, true, ""},
		{"it writes a file", nothing, func() { watcher.Open("data"); write("a")() }, nothing, true, "data changed"},
		{"it reads a device", nothing, func() { watcher.Open("/dev/urandom") }, nothing, true, "urandom"},
		{"it changes what it uses", nothing, func() { used[0]++ }, func() { used[0]-- }, true, "another variable"},
		{"it starts a program", func() { v.Hidden = "os/exec" }, nothing, nothing, true, "os/exec"},
		{"it draws random numbers", func() { v.Chance = true }, nothing, nothing, false, ""},
		{"it uses a closure", closure, nothing, nothing, false, ""},
		{"that may be random", func() { closure(); v.Chance = true }, nothing, nothing, true, "random"},
	} {
		t.Chdir(t.TempDir())
		t.Setenv(cellenv.KeptEnv, t.TempDir())
		var result, evaluations int
		var notes strings.Builder
		slow, stderr, used, watcher.all = 0, &notes, []int{1}, stamps{}
		v = Variable{Name: "v", Own: true, Results: []any{&result, &failed}, Uses: []any{&used},
			Watch: func(FileWatcher) {}}
		cell := func() {
			result, failed = 0, nil
			clear(firstDigests)
			Evaluate(v, func() {
				evaluations++
				result = 42
				c.during()
			})
		}
		c.before()
		cell()
		v.Own = false
		c.between()
		cell()
		said := notes.String()
		if result != 42 || (evaluations == 2) != c.again || !strings.Contains(said, c.note) || c.note == "" &&
			said != "" {
			t.Errorf("%s: the result is %d after %d evaluations, with the note %q", c.name, result, evaluations, said)
		}
	}
}
