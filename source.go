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
//
//go:embed go.mod go.sum LICENSE display generators internal tnkit
var Files embed.FS

// BuildDir returns the folder in which this program was compiled. It may be gone.
func BuildDir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(file)
}
