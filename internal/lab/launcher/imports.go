package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// modulesAtHand are the modules that set-up has downloaded with all they need.
var modulesAtHand = []string{
	libraryModule, "gonum.org/v1/gonum", "gonum.org/v1/plot",
	"github.com/go-echarts/go-echarts/v2", "github.com/janpfeifer/gonb/gonbui",
}

// knownPackages maps the names that a cell can use without an import to import paths.
func knownPackages(library string) map[string]string {
	known := map[string]string{}
	offered, _ := importsOf(filepath.Join(library, "internal", "lab", "offered", "offered.go"))
	for _, p := range offered {
		known[path.Base(p)] = p
	}
	entries, _ := os.ReadDir(filepath.Join(library, "tnkit")) // if it is unreadable, the build says so
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "testdata" {
			known[entry.Name()] = path.Join(libraryModule, "tnkit", entry.Name())
		}
	}
	return known
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

func importsOf(file string) (paths []string, err error) {
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	for _, spec := range parsed.Imports {
		paths = append(paths, importPath(spec))
	}
	return paths, nil
}

// proposeImports adds to the Go file an import for each known name that stands
// before a dot and is not imported yet. Where the name is really a variable,
// goimports drops the import again.
func proposeImports(file, library string) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, file, content, parser.SkipObjectResolution)
	if err != nil {
		return nil // goimports reports it in the form that GoNB expects
	}
	wanted := knownPackages(library)
	for _, spec := range parsed.Imports {
		if spec.Name != nil {
			delete(wanted, spec.Name.Name)
		} else {
			unversioned, _, _ := module.SplitPathVersion(importPath(spec))
			delete(wanted, path.Base(unversioned))
		}
	}
	var imports []byte
	for node := range ast.Preorder(parsed) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && wanted[name.Name] != "" {
				imports = fmt.Appendf(imports, "; import %q", wanted[name.Name])
				delete(wanted, name.Name)
			}
		}
	}
	return os.WriteFile(file, slices.Insert(content, positions.Position(parsed.Name.End()).Offset, imports...), 0o666)
}

// importsAreAtHand reports whether the Go file imports only the standard
// library and [modulesAtHand].
func importsAreAtHand(file string) bool {
	paths, err := importsOf(file)
	return err == nil && !slices.ContainsFunc(paths, func(imported string) bool {
		host, _, _ := strings.Cut(imported, "/")
		return strings.Contains(host, ".") && !slices.ContainsFunc(modulesAtHand, func(root string) bool {
			return strings.HasPrefix(imported+"/", root+"/")
		})
	})
}
