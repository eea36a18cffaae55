package netio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/internal/text/unpack"
)

// findFiles returns the files that some paths and patterns name, each once.
func findFiles(patterns []string) (paths []string, err error) {
	if len(patterns) == 0 {
		return nil, errors.New("no file was named")
	}
	for _, pattern := range patterns {
		pattern = atomicfile.ExpandHome(pattern)
		matches := []string{pattern}
		if _, err := os.Lstat(pattern); err != nil && strings.ContainsAny(pattern, "*?[") {
			// A pattern that is malformed or matches nothing is reported as a missing file.
			if found, _ := filepath.Glob(pattern); found != nil {
				matches = slices.DeleteFunc(found, func(path string) bool {
					return strings.HasPrefix(filepath.Base(path), ".") && len(found) > 1
				})
			}
		}
		paths = append(paths, matches...)
	}
	seen := map[string]bool{}
	for _, path := range paths {
		full, _ := filepath.Abs(path) // without a working folder, opening the file fails too
		if seen[full] {
			return nil, fmt.Errorf("%s is named twice, which would count its rows twice", path)
		}
		seen[full] = true
	}
	return paths, nil
}

// withFile runs read on a file's content and puts the path before its error. The
// content of a regular file is an [*io.SectionReader]. The meter may be nil.
func withFile(path string, meter *progress.Meter, read func(io.Reader) error) error {
	atomicfile.Protect(path)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return missingFile(path)
	} else if err == nil {
		err = readFile(file, meter, read)
		_ = file.Close() // it was only read
	}
	if cause, ok := err.(*fs.PathError); ok && cause.Path == path { //nolint:errorlint // wrapped, it is another's
		err = cause.Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func readFile(file *os.File, meter *progress.Meter, read func(io.Reader) error) error {
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("this is a folder; name a file in it, or several as in %q",
			filepath.Join(file.Name(), "*.csv"))
	case !info.Mode().IsRegular():
		return read(file)
	}
	return read(io.NewSectionReader(metered{file, meter}, 0, info.Size()))
}

type metered struct {
	file  io.ReaderAt
	meter *progress.Meter
}

func (m metered) ReadAt(p []byte, offset int64) (int, error) {
	n, err := m.file.ReadAt(p, offset)
	if m.meter != nil {
		m.meter.Add(n)
	}
	return n, err
}

// missingFile says in which folder a file was sought, and what is there instead.
func missingFile(path string) error {
	const mostShown = 8
	folder, _ := filepath.Abs(filepath.Dir(path)) // without a working folder, none is named
	entries, err := os.ReadDir(folder)
	if err != nil {
		return fmt.Errorf("%s: %w; the folder %s is not there either", path, syscall.ENOENT, folder)
	}
	var alike []string
	for _, entry := range entries {
		if strings.EqualFold(filepath.Ext(entry.Name()), filepath.Ext(path)) && !entry.IsDir() {
			alike = append(alike, entry.Name())
		}
	}
	if alike == nil {
		return fmt.Errorf("%s: %w in the folder %s", path, syscall.ENOENT, folder)
	}
	return fmt.Errorf("%s: %w in the folder %s, which has %s", path, syscall.ENOENT, folder,
		quoteAll(alike, mostShown))
}

// eachFile calls visit for the content of r, or for each file in it if it is an
// archive, and puts the name of such a file before its error.
func eachFile(r io.Reader, visit func(*unpack.File) error) error {
	isDocument := func(members []string) bool { return formatOf(sample{members: members}) != nil }
	return unpack.Each(r, isDocument, func(f *unpack.File) error {
		err := visit(f)
		if err != nil && f.Name != "" {
			return fmt.Errorf("%s in the archive: %w", f.Name, err)
		}
		return err
	})
}

// onlyFile is [eachFile] for input that must not be several files.
func onlyFile(r io.Reader, visit func(*unpack.File) error) error {
	visited := false
	return eachFile(r, func(f *unpack.File) error {
		if visited {
			return errors.New("one file is read here, and this is a second; unpack the archive and choose")
		}
		visited = true
		return visit(f)
	})
}

// inputs are the files of one load, or its one stream.
type inputs struct {
	paths  []string
	stream io.Reader
}

// each calls visit for every file, with the file's name if there may be others.
func (in inputs) each(meter *progress.Meter, visit func(name string, f *unpack.File) error) error {
	if in.stream != nil {
		return eachFile(in.stream, func(f *unpack.File) error { return visit(f.Name, f) })
	}
	for _, path := range in.paths {
		err := withFile(path, meter, func(r io.Reader) error {
			return eachFile(r, func(f *unpack.File) error {
				if f.Name == "" && len(in.paths) > 1 {
					return visit(filepath.Base(path), f)
				}
				return visit(f.Name, f)
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// name names the input, without folders.
func (in inputs) name() string {
	const mostShown = 3
	if in.stream == io.Reader(os.Stdin) {
		return "standard input"
	} else if file, ok := in.stream.(*os.File); ok {
		return filepath.Base(file.Name())
	}
	var shown []string
	for _, path := range in.paths[:min(len(in.paths), mostShown)] {
		shown = append(shown, filepath.Base(path))
	}
	return joinSome(shown, len(in.paths))
}

// size returns the size of all files, if they are regular and so can be read again.
func (in inputs) size() (size int64, regular bool) {
	for _, path := range in.paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return 0, false
		}
		size += info.Size()
	}
	return size, in.stream == nil
}
