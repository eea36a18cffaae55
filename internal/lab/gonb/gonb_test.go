package gonb

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestOnlyThePinnedSourceIsEdited(t *testing.T) {
	listed := testutil.Must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", Module).Output())
	pinned, changed := os.DirFS(strings.TrimSpace(string(listed))), t.TempDir()

	if err := Write(t.TempDir(), pinned, testutil.Root(t)); err != nil {
		t.Fatal(err)
	}

	for name, text := range testutil.Must(commandFiles(pinned)) {
		path := filepath.Join(changed, name)
		text = strings.ReplaceAll(text, "io.Copy(exec.stdoutWriter", "io.Copy(exec.out")
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	err := Write(t.TempDir(), os.DirFS(changed), testutil.Root(t))
	if err == nil || !strings.Contains(err.Error(), "jpyexec.go") {
		t.Errorf("a source that differs gave %v", err)
	}
}
