package kernel

import (
	"go/ast"
	"go/token"
	"slices"
)

// A declaration is a part of a file that is needed or left out as a whole: a
// function, a method, a type, a block of constants or one line of variables.
type declaration struct {
	node ast.Node
	// names are what it declares. A method goes by the name of its type, since
	// whoever has a value of the type may call it through an interface.
	names []string
	uses  []string
}

func (s source) declarations() (all []*declaration) {
	add := func(node ast.Node, names ...*ast.Ident) {
		d := &declaration{node: node, uses: s.globalsIn(node)}
		for _, name := range names {
			d.names = append(d.names, name.Name)
		}
		all = append(all, d)
	}
	for _, decl := range s.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			add(decl, owner(decl))
			if decl.Recv != nil { // a method's own name uses no declaration of that name
				method := all[len(all)-1]
				if i := slices.Index(method.uses, decl.Name.Name); i >= 0 {
					method.uses = slices.Delete(method.uses, i, i+1)
				}
			}
		case *ast.GenDecl:
			var constants []*ast.Ident
			for _, spec := range decl.Specs {
				node := s.withKeyword(spec)
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add(node, spec.Name)
				case *ast.ValueSpec:
					if decl.Tok == token.CONST {
						constants = append(constants, spec.Names...)
					} else {
						add(node, spec.Names...)
					}
				}
			}
			if constants != nil {
				add(decl, constants...)
			}
		}
	}
	return all
}

// owner returns the name of a function, or of the type that a method belongs to.
func owner(function *ast.FuncDecl) *ast.Ident {
	if function.Recv != nil && len(function.Recv.List) > 0 {
		for node := range ast.Preorder(function.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name
			}
		}
	}
	return function.Name
}

// variables returns the declaration as one of variables, or nil if it is of another kind.
func (d *declaration) variables() *ast.ValueSpec {
	node := d.node
	if decl, ok := node.(*ast.GenDecl); ok && decl.Tok == token.VAR {
		node = decl.Specs[0]
	}
	spec, _ := node.(*ast.ValueSpec)
	return spec
}

// declaresAny reports whether it declares one of the names. The name _ counts only where it has no other.
func (d *declaration) declaresAny(names []string) bool {
	proper := slices.DeleteFunc(slices.Clone(d.names), func(name string) bool { return name == "_" })
	if len(proper) == 0 {
		return slices.Contains(names, "_")
	}
	return slices.ContainsFunc(proper, func(name string) bool { return slices.Contains(names, name) })
}

// neededBy returns the roots and all that they use, however indirectly, in the order of all.
func neededBy(all []*declaration, isRoot func(*declaration) bool) []*declaration {
	byName := map[string][]*declaration{}
	for _, d := range all {
		for _, name := range d.names {
			byName[name] = append(byName[name], d)
		}
	}
	needed := map[*declaration]bool{}
	var visit func(*declaration)
	visit = func(d *declaration) {
		if needed[d] {
			return
		}
		needed[d] = true
		for _, name := range d.uses {
			for _, used := range byName[name] {
				visit(used)
			}
		}
	}
	for _, d := range all {
		if isRoot(d) {
			visit(d)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(d *declaration) bool { return !needed[d] })
}

// withoutUnused returns the program with blanks in place of the declarations
// that neither run by themselves nor are used by the named ones.
func (s source) withoutUnused(names []string) string {
	all := s.declarations()
	needed := neededBy(all, func(d *declaration) bool {
		// A flag must be defined for %args to be accepted, even where the cell does not read it.
		definesFlag := d.variables() != nil && slices.Contains(d.uses, "flag")
		return definesFlag || d.declaresAny(names) || d.declaresAny([]string{"main", "init"})
	})
	var unused []ast.Node
	for _, d := range all {
		if slices.Contains(needed, d) {
			continue
		}
		unused = append(unused, d.node)
		if function, ok := d.node.(*ast.FuncDecl); ok && function.Doc != nil { // it may hold directives
			unused = append(unused, function.Doc)
		}
	}
	return s.without(unused)
}
