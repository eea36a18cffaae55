package kernel

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// A source is a Go file with its syntax, as far as it parses.
type source struct {
	*ast.File
	text      string
	positions *token.FileSet
	parses    bool
}

func parse(text string) source {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "main.go", text, parser.AllErrors|parser.ParseComments)
	return source{file, text, positions, err == nil}
}

// offset returns the index in the text of a position. The file set holds one file, whose base is 1.
func offset(position token.Pos) int { return int(position) - 1 }

func (s source) textOf(node ast.Node) string { return s.text[offset(node.Pos()):offset(node.End())] }

// without returns the text with spaces in place of the nodes, so that all else keeps its line and column.
func (s source) without(nodes []ast.Node) string {
	text := []byte(s.text)
	for _, node := range nodes {
		end := offset(node.End())
		if strings.HasPrefix(s.text[end:], ";") {
			end++
		}
		for i := offset(node.Pos()); i < end; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	return string(text)
}

// withHeader returns the text with more on the line of the package clause, so that nothing else moves.
func (s source) withHeader(more string) string {
	end := offset(s.Name.End())
	return s.text[:end] + more + s.text[end:]
}

// withKeyword returns a specification together with its keyword, unless it shares that with others in parentheses.
func (s source) withKeyword(spec ast.Spec) ast.Node {
	for _, decl := range s.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && !decl.Lparen.IsValid() && slices.Contains(decl.Specs, spec) {
			return decl
		}
	}
	return spec
}

func (s source) importPaths() (paths []string) {
	for _, spec := range s.Imports {
		paths = append(paths, importPath(spec))
	}
	return paths
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

// importName returns the name under which an import is most likely used.
func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	unversioned, _, _ := module.SplitPathVersion(importPath(spec))
	return path.Base(unversioned)
}

// qualifiers returns the names before a dot that the file does not declare, in
// the order of their first use. They can only be packages.
func (s source) qualifiers() (names []string) {
	seen := map[string]bool{}
	for node := range ast.Preorder(s.File) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil && !seen[name.Name] {
				seen[name.Name] = true
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// globalsIn returns the names in node that stand for something outside every
// function: a declaration of the file, a package or a predeclared name. The key
// of a composite literal may be among them although it names a field.
func (s source) globalsIn(node ast.Node) (names []string) {
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(node.X, visit)
			return false
		case *ast.Ident:
			if node.Name != "_" && (node.Obj == nil || node.Obj == s.Scope.Lookup(node.Name)) {
				names = append(names, node.Name)
			}
		}
		return true
	}
	ast.Inspect(node, visit)
	return names
}
