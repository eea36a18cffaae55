package atomicfile

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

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
	testutil.Must(0, errors.Join(os.WriteFile(input, []byte("old"), 0o600), os.Symlink(input, link),
		WriteBytes(own, nil)))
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

func TestAnOpenInputIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in.csv")
	testutil.Must(0, os.WriteFile(path, []byte("old"), 0o600))
	file := testutil.Must(os.Open(path))
	ProtectFile(file)
	if Check(path) == nil || WriteBytes(path, nil) == nil || string(testutil.Must(io.ReadAll(file))) != "old" {
		t.Error("a file that is open as input can be replaced")
	}
	testutil.Must(0, file.Close())
}

func TestOutputsMustBeApart(t *testing.T) {
	t.Chdir(t.TempDir())
	testutil.Must(0, errors.Join(os.WriteFile("old", nil, 0o600), os.Symlink("old", "link"), os.Symlink(".", "here")))
	for _, outputs := range [][]string{{"new", "", "./new"}, {"new", "here/new"}, {"old", "link"}, {"none/new"}} {
		if Check(outputs...) == nil {
			t.Errorf("%q can all be written", outputs)
		}
	}
	if err := Check("new", "", "", "old", "/dev/null", "/dev/null"); err != nil {
		t.Error(err)
	}
}

// child starts the test again as a program of its own, and reports whether this is that program.
func child(t *testing.T) (cmd *exec.Cmd, inside bool) {
	cmd = exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "ATOMICFILE_CHILD=1")
	return cmd, os.Getenv("ATOMICFILE_CHILD") != ""
}

func TestALogThatIsOpenForOutputIsAppendedTo(t *testing.T) {
	cmd, inside := child(t)
	if inside {
		for _, path := range []string{"/dev/stdout", "log", "/dev/fd/3"} {
			testutil.Must(0, WriteBytes(path, []byte(" "+path)))
		}
		syscall.Exit(0)
	}
	open := func(name string) *os.File {
		path := filepath.Join(cmd.Dir, name)
		testutil.Must(0, os.WriteFile(path, []byte("old"), 0o600))
		return testutil.Must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))
	}
	cmd.Stdout, cmd.ExtraFiles = open("log"), []*os.File{open("third")}
	testutil.Must(0, cmd.Run())
	for name, want := range map[string]string{"log": "old /dev/stdout log", "third": "old /dev/fd/3"} {
		if got := testutil.Must(os.ReadFile(filepath.Join(cmd.Dir, name))); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestAnInterruptLeavesNoPartialFile(t *testing.T) {
	cmd, inside := child(t)
	if inside {
		testutil.Must(0, Write("out.csv", func(w io.Writer) error {
			testutil.Must(w.Write(make([]byte, 1<<20)))
			testutil.Must(0, syscall.Kill(os.Getpid(), syscall.SIGTERM))
			time.Sleep(time.Minute)
			return nil
		}))
	}
	err := cmd.Run()
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if left := testutil.Must(os.ReadDir(cmd.Dir)); len(left) > 0 || status.Signal() != syscall.SIGTERM {
		t.Errorf("the program ended with %v and left %v", err, left)
	}
}

func TestAFailedSaveEndsACell(t *testing.T) {
	cmd, inside := child(t)
	if inside {
		_ = Saved(WriteBytes("none/out.csv", nil))
		return
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("outside a cell the program ended with %v: %s", err, out)
	}
	cmd, _ = child(t)
	cmd.Env = append(cmd.Env, kernelEnv+"=pipe")
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "cannot write none/out.csv") {
		t.Errorf("the cell ended with %v: %s", err, out)
	}
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	testutil.Must(0, errors.Join(Check("~/out.csv"), WriteBytes("~/out.csv", []byte("new"))))
	if got := testutil.Must(os.ReadFile(filepath.Join(home, "out.csv"))); string(got) != "new" {
		t.Errorf("the file holds %q", got)
	}
}
