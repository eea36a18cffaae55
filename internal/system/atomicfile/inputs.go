package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

var errInput = errors.New("it was read as input; choose another name")

// met records the files that this program has read and written.
var met struct {
	sync.Mutex
	read    []string        // absolute paths, one for each reading
	written map[string]bool // absolute paths
	// protected looks each input up afresh, since a deleted file's identity is reused.
	protected []func() (fs.FileInfo, error)
}

// Protect makes [Write] refuse to replace the given input files, under any of
// their names. A file that this program wrote itself stays open to it.
func Protect(paths ...string) {
	met.Lock()
	defer met.Unlock()
	for _, path := range paths {
		full, err := filepath.Abs(path)
		if path == "" || err != nil {
			continue
		}
		met.read = append(met.read, full)
		if !met.written[full] {
			met.protected = append(met.protected, func() (fs.FileInfo, error) { return os.Stat(full) })
		}
	}
}

// ProtectFile is [Protect] for an open file, such as standard input.
func ProtectFile(file *os.File) {
	met.Lock()
	defer met.Unlock()
	met.protected = append(met.protected, file.Stat)
}

// Inputs returns the absolute paths that were given to [Protect], in order and
// with repeats. Its growth over some work names the files that the work read.
func Inputs() []string {
	met.Lock()
	defer met.Unlock()
	return slices.Clone(met.read)
}

func noteOutput(path string) {
	met.Lock()
	defer met.Unlock()
	if full, err := filepath.Abs(path); err == nil {
		if met.written == nil {
			met.written = map[string]bool{}
		}
		met.written[full] = true
	}
}

func isInput(file fs.FileInfo) bool {
	met.Lock()
	defer met.Unlock()
	return file.Mode().IsRegular() && slices.ContainsFunc(met.protected, func(stat func() (fs.FileInfo, error)) bool {
		input, err := stat()
		return err == nil && os.SameFile(file, input)
	})
}

// Check says, before any work is done, why the outputs of one command could not
// all be written: one is an input, has no folder, or is the same file as another.
// Empty paths are passed over.
func Check(outputs ...string) error {
	var earlier []place
	for _, path := range outputs {
		if path == "" {
			continue
		}
		here, err := locate(ExpandHome(path))
		switch {
		case err != nil:
			return failure(path, err)
		case here.file != nil && isInput(here.file):
			return failure(path, errInput)
		case slices.ContainsFunc(earlier, here.same):
			return fmt.Errorf("%s is named for two outputs; give each a file of its own", path)
		}
		earlier = append(earlier, here)
	}
	return nil
}

// A place is where a file is or will be.
type place struct {
	folder fs.FileInfo
	name   string
	file   fs.FileInfo // nil if there is none yet
}

func locate(path string) (place, error) {
	folder, err := os.Stat(filepath.Dir(path))
	file, _ := os.Stat(path)
	return place{folder, filepath.Base(path), file}, err
}

// same reports whether writing to p would replace what was written to q.
func (p place) same(q place) bool {
	if p.file == nil || q.file == nil {
		return p.name == q.name && os.SameFile(p.folder, q.folder)
	}
	return p.file.Mode().IsRegular() && standardStream(p.file) == nil && os.SameFile(p.file, q.file)
}
