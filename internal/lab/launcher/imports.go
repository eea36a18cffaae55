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

// common lists, under the root of their import paths, the packages that a cell
// can use by name alone besides those below the library's tnkit folder. Names
// that several packages share, such as rand and draw, are left to goimports,
// which tells them apart by what the cell takes from them.
var common = map[string]string{
	"":                                    "bytes cmp context errors flag fmt io maps math math/cmplx os path/filepath slices sort strconv strings time",
	libraryModule:                         "tnkit display generators",
	"gonum.org/v1/gonum":                  "mat floats stat stat/distuv graph graph/simple graph/topo graph/network graph/community optimize dsp/fourier",
	"gonum.org/v1":                        "plot plot/plotter plot/plotutil plot/vg plot/palette/moreland",
	"github.com/go-echarts/go-echarts/v2": "charts opts components",
}

// modulesAtHand are the modules that set-up has downloaded with all they need.
var modulesAtHand = []string{
	libraryModule, "gonum.org/v1/gonum", "gonum.org/v1/plot",
	"github.com/go-echarts/go-echarts/v2", "github.com/janpfeifer/gonb/gonbui",
}

// knownPackages maps package names to import paths.
func knownPackages(library string) map[string]string {
	known := map[string]string{}
	for root, packages := range common {
		for p := range strings.FieldsSeq(packages) {
			known[path.Base(p)] = path.Join(root, p)
		}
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
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
	if err != nil {
		return false
	}
	for _, spec := range parsed.Imports {
		imported := importPath(spec) + "/"
		host, _, _ := strings.Cut(imported, "/")
		if strings.Contains(host, ".") && !slices.ContainsFunc(modulesAtHand, func(root string) bool {
			return strings.HasPrefix(imported, root+"/")
		}) {
			return false
		}
	}
	return true
}
