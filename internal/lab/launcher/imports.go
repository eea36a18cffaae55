package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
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

// importName returns the name under which an import is most likely used.
func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	unversioned, _, _ := module.SplitPathVersion(importPath(spec))
	return path.Base(unversioned)
}

// parse returns as much of a Go file as makes sense. Its positions are offsets plus one.
func parse(source string) *ast.File {
	parsed, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.AllErrors|parser.SkipObjectResolution)
	return parsed
}

// declared returns the names that a file declares at its top level.
func declared(file *ast.File) (names []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.TypeSpec:
			names = append(names, node.Name.Name)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names = append(names, name.Name)
			}
		}
		return false
	})
	return names
}

// addImports gives source an import for each name before a dot that is in known,
// or that earlier, another file of its package, imports. They go on the line of
// the package clause, so that nothing else moves. Where the name is really a
// local variable, the import is idle and goimports drops it.
func addImports(source, earlier string, known map[string]string) string {
	file, other, wanted := parse(source), parse(earlier), maps.Clone(known)
	if !file.Package.IsValid() {
		return source
	}
	for _, spec := range other.Imports {
		wanted[importName(spec)] = importPath(spec)
	}
	for _, spec := range file.Imports {
		delete(wanted, importName(spec))
	}
	for _, name := range append(declared(file), declared(other)...) {
		delete(wanted, name)
	}
	var imports strings.Builder
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && wanted[name.Name] != "" {
				alias := name.Name + " "
				if name.Name == path.Base(wanted[name.Name]) {
					alias = ""
				}
				fmt.Fprintf(&imports, "; import %s%q", alias, wanted[name.Name])
				delete(wanted, name.Name)
			}
		}
	}
	end := file.Name.End() - 1
	return source[:end] + imports.String() + source[end:]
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
