package lab

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// HomeEnv names the environment variable that moves the [Home].
const HomeEnv = "TNKIT_HOME"

// Home is the folder that holds everything set-up makes.
type Home struct {
	// Dir is the folder.
	Dir string

	mu  sync.Mutex
	log io.Writer
}

// Open returns the user's Home, which need not exist yet. Progress goes to log.
func Open(log io.Writer) (*Home, error) {
	dir := os.Getenv(HomeEnv)
	if dir == "" {
		data, err := userDataDir()
		if err != nil {
			return nil, err
		}
		dir = filepath.Join(data, "tnkit")
	}
	dir, err := filepath.Abs(dir)
	return &Home{Dir: dir, log: log}, err
}

// userDataDir returns the folder below which Jupyter, and so tnkit, keeps a user's data.
func userDataDir() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" && runtime.GOOS != "darwin" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library"), err
	}
	return filepath.Join(home, ".local", "share"), err
}

func (h *Home) say(format string, args ...any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	fmt.Fprintf(h.log, "tnkit: "+format+"\n", args...)
}

// A part is one piece of the set-up, in a folder of its own.
type part struct {
	title string // as the user knows it
	dir   string
	file  string // the file within dir that others use

	make  func(ctx context.Context) error // fills dir, which is empty
	works func(ctx context.Context) bool  // optional: notices damage from outside
}

// wholeMark is the file that is written last into a part's folder.
const wholeMark = ".whole"

// Every part has a lock file beside its folder. By it Uninstall tells ours from
// other things in a Home that the user chose.
const partPrefix, lockSuffix = "tnkit-", ".lock"

// partDir returns the folder of the part with this name.
func (h *Home) partDir(name string) string { return filepath.Join(h.Dir, partPrefix+name) }

func (p part) path() string { return filepath.Join(p.dir, p.file) }

func (p part) whole(ctx context.Context) bool {
	return exists(filepath.Join(p.dir, wholeMark)) && exists(p.path()) && (p.works == nil || p.works(ctx))
}

// ensure makes the part unless it is whole already, or another process is
// making it, in which case it waits.
func (h *Home) ensure(ctx context.Context, p part) error {
	if p.whole(ctx) {
		return nil
	}
	if err := os.MkdirAll(h.Dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(p.dir + lockSuffix)
	locked, err := lock.TryLock()
	if err == nil && !locked {
		h.say("waiting for another tnkit to set up %s", p.title)
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()  // the lock ends with the process in any case
	if p.whole(ctx) || ctx.Err() != nil { // an interrupted check says nothing against the part
		return ctx.Err()
	}
	return h.step("setting up "+p.title, 200*time.Millisecond, func() error {
		if err := errors.Join(os.RemoveAll(p.dir), os.Mkdir(p.dir, 0o755)); err != nil {
			return err
		}
		if err := p.make(ctx); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(p.dir, wholeMark), nil, 0o644)
	})
}

// step runs work and keeps the user informed, unless it ends within quiet.
func (h *Home) step(doing string, quiet time.Duration, work func() error) error {
	start, done := time.Now(), make(chan error)
	go func() { done <- work() }()
	for announced, wait := false, quiet; ; announced, wait = true, 20*time.Second {
		select {
		case err := <-done:
			if err != nil {
				return fmt.Errorf("%s: %w", doing, err)
			}
			if announced && time.Since(start) > time.Second {
				h.say("%s: done in %.0f s", doing, time.Since(start).Seconds())
			}
			return nil
		case <-time.After(wait):
			if announced {
				h.say("still %s (%.0f s)", doing, time.Since(start).Seconds())
			} else {
				h.say("%s", doing)
			}
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// digest returns a short name for content.
func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:6])
}

// command prepares a program that is asked to stop, and then made to, when ctx ends.
func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

// output runs cmd and returns what it printed. A failure carries the end of its complaints.
func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		lines := strings.Split(strings.TrimSpace(string(out)+string(exit.Stderr)), "\n")
		err = fmt.Errorf("%s failed (%w):\n  %s", filepath.Base(cmd.Path), err,
			strings.Join(lines[max(0, len(lines)-12):], "\n  "))
	}
	return strings.TrimSpace(string(out)), err
}
