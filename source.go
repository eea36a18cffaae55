// Package source carries the project's library and tutorials inside the tnkit
// command, so that the command works where there is no clone.
//
// The library itself is [github.com/tnkit/tnkit/tnkit].
package source

import (
	"embed"
	"path/filepath"
	"runtime"
)

// Files holds what a notebook's cells compile against, and the tutorials.
// Whatever else a user keeps among the notebooks stays out of the program.
//
//go:embed go.mod go.sum LICENSE display generators internal tnkit notebooks/[0-9][0-9]-*.ipynb notebooks/README.md
var Files embed.FS

// BuildDir returns the folder in which this program was compiled. It may be gone.
func BuildDir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(file)
}
