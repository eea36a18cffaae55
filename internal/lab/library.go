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
		case entry.IsDir() || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(entry.Name(), "."):
			return nil
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return visit(name, content)
	})
}

// sourceDigest names the source below root by its content, or is "" if it cannot be read.
func sourceDigest(files fs.FS, root string) string {
	var listing []byte
	if walkSource(files, root, func(name string, content []byte) error {
		listing = fmt.Appendln(listing, name, digest(content))
		return nil
	}) != nil {
		return ""
	}
	return digest(listing)
}

// builtInLibrary is the program's own copy of the library, unpacked.
func (h *Home) builtInLibrary() part {
	want := sourceDigest(source.Files, ".")
	p := part{title: "the library", dir: h.partDir("library-" + want), file: "go.mod"}
	p.works = func(context.Context) bool { return sourceDigest(os.DirFS(p.dir), ".") == want }
	p.make = func(context.Context) error {
		return walkSource(source.Files, ".", func(name string, content []byte) error {
			path := filepath.Join(p.dir, name)
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
		})
	}
	return p
}
