package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out.txt")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	err := Write(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		return errors.Join(err, broken)
	})
	got, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if !errors.Is(err, broken) || string(got) != "old" || len(entries) != 1 {
		t.Fatalf("error %v, content %.10q, %d files", err, got, len(entries))
	}
}

func TestInputsAreKeptUnderAnyName(t *testing.T) {
	dir := t.TempDir()
	input, link, own := filepath.Join(dir, "in.csv"), filepath.Join(dir, "link.csv"), filepath.Join(dir, "own.csv")
	testutil.Must(0, errors.Join(os.WriteFile(input, []byte("old"), 0o600), os.Symlink(input, link), WriteBytes(own, nil)))
	Protect(input, own)
	for _, path := range []string{input, link} {
		if err := WriteBytes(path, nil); err == nil || string(testutil.Must(os.ReadFile(input))) != "old" {
			t.Errorf("%s was replaced: %v", path, err)
		}
	}
	if err := WriteBytes(own, nil); err != nil {
		t.Error(err)
	}
}

func TestLinksAndPipesStayWhatTheyAre(t *testing.T) {
	dir := t.TempDir()
	target, link, pipe := filepath.Join(dir, "target"), filepath.Join(dir, "link"), filepath.Join(dir, "pipe")
	testutil.Must(0, errors.Join(WriteBytes(target, nil), os.Symlink(target, link), syscall.Mkfifo(pipe, 0o600)))
	reader := testutil.Must(os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0))
	testutil.Must(0, errors.Join(WriteBytes(link, []byte("new")), WriteBytes(pipe, []byte("new"))))
	piped := testutil.Must(io.ReadAll(reader))
	testutil.Must(0, reader.Close())
	if got := testutil.Must(os.ReadFile(target)); string(got) != "new" || string(piped) != "new" {
		t.Errorf("the link's target has %q, and the pipe %q", got, piped)
	}
}
