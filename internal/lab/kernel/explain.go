package kernel

import (
	"fmt"
	"go/ast"
	"regexp"
	"strings"
)

// Explainer adds to the compiler's messages what to do about the mistakes that
// habits from other notebooks lead to. The zero value is ready to use.
type Explainer struct {
	locals map[string]bool // the variables that the bodies of earlier cells declared
}

// Remember notes the variables of a cell's body, which is given as a function.
func (e *Explainer) Remember(body string) {
	if e.locals == nil {
		e.locals = map[string]bool{}
	}
	for _, decl := range parse("package main\n" + body).Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok || function.Body == nil {
			continue
		}
		for _, statement := range function.Body.List {
			switch statement.(type) {
			case *ast.AssignStmt, *ast.DeclStmt:
				for node := range ast.Preorder(statement) {
					if name, ok := node.(*ast.Ident); ok && name.Obj != nil && name.Obj.Pos() == name.Pos() {
						e.locals[name.Name] = true
					}
				}
			}
		}
	}
}

var (
	outsideBody = regexp.MustCompile(`expected declaration, found|statement outside function body`)
	undefined   = regexp.MustCompile(`(?:undefined:|use of package) ([\p{L}\p{N}_]+)`)
)

// Explain returns the messages of the compiler or the parser with advice, and
// without the names of the folder dir and its module, which the user never chose.
func (e *Explainer) Explain(messages, dir string) string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(messages), "\n") {
		if strings.HasPrefix(line, "# "+LibraryModule) {
			continue
		}
		line = strings.ReplaceAll(line, dir+"/", "./")
		if outsideBody.MatchString(line) {
			line += ". Put a line with %% above the statements: only declarations (var, func, type) may precede it."
		} else if name := undefined.FindStringSubmatch(line); name != nil && e.locals[name[1]] {
			line += fmt.Sprintf(". The variable %[1]s stood below %%%% in an earlier cell, and ended with that cell. "+
				"To use it in later cells, write \"var %[1]s = …\" above the %%%%.", name[1])
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
