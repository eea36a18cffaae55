package kernel

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// LibraryModule is the import path of the library's root.
const LibraryModule = "github.com/tnkit/tnkit"

// WriteModule makes dir a module that requires the library and, at the same
// versions and checksums, all that the library requires, so that it builds
// without the network. Its path is name below the library's, which lets it
// import the library's internal packages.
func WriteModule(dir, name, library string) error {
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
	err = errors.Join(err, module.AddModuleStmt(LibraryModule+"/"+name),
		module.AddRequire(LibraryModule, "v0.0.0"), module.AddReplace(LibraryModule, "", library, ""))
	if err != nil {
		return err
	}
	module.Cleanup()
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(module.Syntax), 0o666),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
}
