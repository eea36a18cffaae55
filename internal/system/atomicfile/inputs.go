package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// met maps the paths that this program has met to whether it first read them.
var met sync.Map

// Protect makes [Write] refuse to replace the given input files, under any of
// their names. A file that this program wrote itself stays open to it.
func Protect(paths ...string) {
	for _, path := range paths {
		note(path, true)
	}
}

func note(path string, input bool) {
	if full, err := filepath.Abs(path); err == nil {
		met.LoadOrStore(full, input)
	}
}

func isInput(file fs.FileInfo) (found bool) {
	for path, input := range met.Range {
		if input == true {
			other, err := os.Stat(path.(string))
			found = found || err == nil && os.SameFile(file, other)
		}
	}
	return found
}
