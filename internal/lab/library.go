package lab

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	source "github.com/tnkit/tnkit"
)

// Clone returns the clone that this program was built from, if the working
// folder is inside it, and otherwise "". Cells import the clone in the first
// case and the program's own copy of the library in the second.
func Clone() string {
	clone := source.BuildDir()
	built, err := os.Stat(filepath.Join(clone, "go.mod"))
	if err != nil {
		return ""
	}
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if here, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil && os.SameFile(here, built) {
			return clone
		}
	}
	return ""
}

// walkSource visits the files below root that a build can need.
func walkSource(files fs.FS, root string, visit func(name string, content []byte) error) error {
	return fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || name == tutorialDir):
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return visit(name, content)
	})
}

// sourceDigest names the built-in source below root by its content.
func sourceDigest(root string) string {
	var listing []byte
	_ = walkSource(source.Files, root, func(name string, content []byte) error { // embedded files can always be read
		listing = fmt.Appendln(listing, name, digest(content))
		return nil
	})
	return digest(listing)
}

// builtInLibrary is the program's own copy of the library, unpacked.
func (h *Home) builtInLibrary() part {
	dir := h.partDir("library-" + sourceDigest("."))
	return part{title: "the library", dir: dir, file: "go.mod", make: func(context.Context) error {
		return walkSource(source.Files, ".", func(name string, content []byte) error {
			path := filepath.Join(dir, name)
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
		})
	}}
}
