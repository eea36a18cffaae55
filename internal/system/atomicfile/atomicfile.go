// Package atomicfile writes files that are either whole or untouched.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Write replaces the file at path with what write produces. If anything fails,
// an existing file stays as it was. An existing file keeps its permissions, and
// a symbolic link its place. A device or a pipe is simply written to.
func Write(path string, write func(io.Writer) error) error {
	var err error
	if info, _ := os.Stat(path); info == nil { // replace finds out why
		err = replace(path, write)
	} else if !info.Mode().IsRegular() {
		err = stream(path, write)
	} else if isInput(info) {
		err = errors.New("it was read as input; choose another name")
	} else if target, linkErr := filepath.EvalSymlinks(path); linkErr != nil {
		err = linkErr
	} else {
		err = replace(target, write)
	}
	if cause, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one has been explained
		err = cause.Err // its path is the temporary file's
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	note(path, false)
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // does nothing after the rename
	if err := buffer(file, write); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

func stream(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(buffer(file, write), file.Close())
}

func buffer(w io.Writer, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(w, 1<<16)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// WriteBytes is [Write] for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
