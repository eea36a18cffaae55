// Package atomicfile is the one way in which files are written, so that none is
// lost: a file is replaced whole or left untouched, and an input is never replaced.
package atomicfile

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/google/renameio/v2"
)

// Write replaces the file at path with what write produces. If anything fails,
// or the program is interrupted, an existing file stays as it was. It keeps its
// permissions, and a symbolic link its place. A device, a pipe, or a file that the
// program has open as its output is written to and not replaced.
func Write(path string, write func(io.Writer) error) error {
	path = ExpandHome(path)
	info, _ := os.Stat(path) // if there is none, replace finds out why
	var err error
	switch {
	case info == nil:
		err = replace(path, write)
	case isInput(info):
		err = errInput
	case standardStream(info) != nil:
		err = buffer(standardStream(info), write)
	case !info.Mode().IsRegular() || descriptor.MatchString(path):
		err = appendTo(path, write)
	default:
		var target string
		if target, err = filepath.EvalSymlinks(path); err == nil {
			err = replace(target, write)
		}
	}
	if err != nil {
		return failure(path, err)
	}
	if info == nil || info.Mode().IsRegular() {
		noteOutput(path)
	}
	return nil
}

// WriteBytes is [Write] for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func failure(path string, err error) error {
	if cause, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one has been explained
		err = cause.Err // its path is the temporary file's
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// descriptor matches the names of a program's open files, such as /dev/fd/3.
var descriptor = regexp.MustCompile(`^/(dev|proc/\w+)/fd/\d+$`)

// standardStream returns standard output or standard error, if it is the file.
func standardStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(file, info) {
			return stream
		}
	}
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	// Signals are caught from before the temporary file exists until it is gone.
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	passedOn := make(chan struct{})
	go func() {
		defer close(passedOn)
		if s, caught := <-signals; caught {
			if file != nil {
				_ = os.Remove(file.Name()) // it is gone already if the write has ended
			}
			signal.Stop(signals)
			_ = syscall.Kill(os.Getpid(), s.(syscall.Signal)) // now it has its usual effect
		}
	}()
	defer func() {
		signal.Stop(signals)
		close(signals)
		<-passedOn
	}()
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // does nothing after the rename
	if err := buffer(file, write); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

func appendTo(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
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
