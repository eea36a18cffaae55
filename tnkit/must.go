package tnkit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
)

// Must returns value. If err is not nil, it ends the cell or program with the
// error's sentence and no stack trace.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check is [Must] for calls that return only an error, such as Save.
func Check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "tnkit:", withFolder(err))
		os.Exit(cellenv.ExitStatus(err))
	}
}

// withFolder adds to an error about a missing file where the file was looked
// for, which in a notebook is not obvious.
func withFolder(err error) error {
	missing, ok := errors.AsType[*fs.PathError](err)
	if !ok || !errors.Is(missing, fs.ErrNotExist) || filepath.IsAbs(missing.Path) {
		return err
	}
	folder, unknown := os.Getwd()
	if unknown != nil || strings.Contains(err.Error(), folder) {
		return err
	}
	return fmt.Errorf("%w (names are taken from the folder %s)", err, folder)
}
