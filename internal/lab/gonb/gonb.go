// Package gonb makes the source of tnkit's kernel: a copy of GoNB's command
// with a few edits, through which it calls package kernel.
//
// The edits are in edits.go, and the files that are added are in the folder
// added. GoNB's public packages, which cells import, are not changed.
package gonb

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tnkit/tnkit/internal/lab/kernel"
)

// Module is GoNB's import path.
const Module = "github.com/janpfeifer/gonb"

// copyName is the name of the copy's module, below the library's.
const copyName = "gonb"

// added holds a file for each package of GoNB that gains one, named after it.
//
//go:embed added/*.go
var added embed.FS

// notBuiltHere heads the added files, which compile only inside GoNB.
const notBuiltHere = "//go:build ignore\n"

// Write makes dir a module whose main package is the kernel. original is GoNB's
// module, and library the folder of tnkit's.
func Write(dir string, original fs.FS, library string) error {
	files, err := commandFiles(original)
	if err != nil {
		return err
	}
	for name, changes := range edits {
		for _, e := range changes {
			if files[name], err = e.apply(files[name]); err != nil {
				return fmt.Errorf("%s is not the source that tnkit edits: in %s, %w", Module, name, err)
			}
		}
	}
	for name, target := range additions {
		text, err := added.ReadFile(path.Join("added", name))
		if err != nil {
			return err
		}
		files[target] = strings.TrimPrefix(string(text), notBuiltHere)
	}
	moveImports := strings.NewReplacer(`"`+Module+"/internal/", `"`+kernel.LibraryModule+"/"+copyName+"/internal/")
	for name, text := range files {
		target := filepath.Join(dir, name)
		err := errors.Join(
			os.MkdirAll(filepath.Dir(target), 0o755),
			os.WriteFile(target, []byte(moveImports.Replace(text)), 0o644))
		if err != nil {
			return err
		}
	}
	return kernel.WriteModule(dir, copyName, library)
}

// commandFiles reads the files of GoNB's command and of its internal packages.
func commandFiles(original fs.FS) (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(original, ".", func(name string, entry fs.DirEntry, err error) error {
		wanted := strings.HasPrefix(name, "internal/") || name == "LICENSE" || path.Dir(name) == "." &&
			path.Ext(name) == ".go"
		if err != nil || entry.IsDir() || !wanted || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(original, name)
		files[name] = string(text)
		return err
	})
	return files, err
}

// An edit replaces a piece of a file.
type edit struct {
	// within begins the declaration that holds the piece, and old is the piece.
	// The first must occur exactly once in the file, and the second in the declaration.
	within, old string
	// new takes the place of old. In it, $0 stands for old.
	new string
}

func (e edit) apply(text string) (string, error) {
	if n := strings.Count(text, e.within); n != 1 {
		return "", fmt.Errorf("%q occurs %d times", e.within, n)
	}
	start := strings.Index(text, e.within)
	declaration, _, _ := strings.Cut(text[start:], "\n}\n")
	if n := strings.Count(declaration, e.old); n != 1 {
		return "", fmt.Errorf("%q occurs %d times in %q", e.old, n, e.within)
	}
	start += strings.Index(declaration, e.old)
	return text[:start] + strings.ReplaceAll(e.new, "$0", e.old) + text[start+len(e.old):], nil
}
