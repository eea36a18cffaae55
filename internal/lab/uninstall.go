package lab

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Uninstall removes every part that any version of tnkit has set up, and the
// registered kernel if it is ours. It returns the folders that it removed.
func (h *Home) Uninstall() (removed []string, err error) {
	if dir, _, err := registeredKernel(); err == nil {
		if err := os.RemoveAll(dir); err != nil {
			return nil, err
		}
		removed = append(removed, dir)
	}
	locks, err := fs.Glob(os.DirFS(h.Dir), partPrefix+"*"+lockSuffix)
	if err != nil {
		return removed, err
	}
	for _, name := range locks {
		dir := filepath.Join(h.Dir, strings.TrimSuffix(name, lockSuffix))
		if err := removePart(dir); err != nil {
			return removed, err
		}
		removed = append(removed, dir)
	}
	_ = os.Remove(h.Dir) // it stays if the user keeps something there
	return removed, nil
}

func removePart(dir string) error {
	lock := flock.New(dir + lockSuffix)
	if locked, err := lock.TryLock(); !locked {
		return errors.Join(err, errors.New("another tnkit is setting up "+dir+"; try again when it has finished"))
	}
	defer func() { _ = lock.Unlock() }() // the lock ends with the process in any case
	// The mark goes first and the lock last, in case this is interrupted.
	for _, path := range []string{filepath.Join(dir, wholeMark), dir, lock.Path()} {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}
