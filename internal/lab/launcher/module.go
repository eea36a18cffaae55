package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// libraryModule is the import path of the library's root.
const libraryModule = "github.com/tnkit/tnkit"

// writeModule makes dir a module that requires the library and, at the same
// versions and checksums, all that the library requires. Cells then build
// without asking the network anything.
func writeModule(dir, name, library string) error {
	content, err := os.ReadFile(filepath.Join(library, "go.mod"))
	if err != nil {
		return err
	}
	sums, err := os.ReadFile(filepath.Join(library, "go.sum"))
	if err != nil {
		return err
	}
	module, err := modfile.Parse("go.mod", content, nil)
	if err != nil {
		return err
	}
	for _, tool := range module.Tool {
		err = errors.Join(err, module.DropTool(tool.Path))
	}
	err = errors.Join(err, module.AddModuleStmt(name),
		module.AddRequire(libraryModule, "v0.0.0"), module.AddReplace(libraryModule, "", library, ""))
	if err != nil {
		return err
	}
	module.Cleanup()

	// gopls completes the names of a package that the cell does not import yet
	// only if something in the module does. Nothing builds this package.
	known := []byte("package known\n\n")
	for _, path := range slices.Sorted(maps.Values(knownPackages(library))) {
		known = fmt.Appendf(known, "import _ %q\n", path)
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(module.Syntax), 0o666),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666),
		os.MkdirAll(filepath.Join(dir, "known"), 0o777),
		os.WriteFile(filepath.Join(dir, "known", "known.go"), known, 0o666))
}
