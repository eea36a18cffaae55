package kernel

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const keepPackage = LibraryModule + "/internal/lab/keep"

// A keeper rewrites a program so that package keep evaluates its variables. The declaration
//
//	var fit = f(net)
//
// becomes, on the same lines,
//
//	var fit = func() (result T) { keep.Evaluate(keep.Variable{…}, func() { result = f(net) }); return }()
type keeper struct {
	source
	types    *types.Info
	archives map[string]string
	own      []string

	aliases map[string]string // the names of the imports that are added, by path
}

// watchFiles lets package keep hear of every file that is opened, through the
// hook by which "go test" learns when a cached result is stale.
const watchFiles = `
//go:linkname tnkit_watchFiles internal/testlog.SetLogger
func tnkit_watchFiles(%s.FileWatcher)
`

func (k keeper) rewrite() string {
	k.aliases = map[string]string{}
	all := k.declarations()
	var body strings.Builder
	header := offset(k.Name.End())
	copied := header
	for _, d := range all {
		spec := d.variables()
		if spec == nil || len(spec.Values) != 1 || !calls(spec.Values[0]) {
			continue
		}
		needed := neededBy(all, func(other *declaration) bool { return other == d })
		if before, ok := k.wrapper(d, needed); ok {
			value := spec.Values[0]
			body.WriteString(k.text[copied:offset(value.Pos())] + before + k.textOf(value) + " }); return }()")
			copied = offset(value.End())
		}
	}
	if copied == header {
		return k.text
	}
	imports := `; import _ "unsafe"`
	for _, path := range slices.Sorted(maps.Keys(k.aliases)) {
		imports += fmt.Sprintf("; import %s %q", k.aliases[path], path)
	}
	return k.text[:header] + imports + body.String() + k.text[copied:] + fmt.Sprintf(watchFiles, k.alias(keepPackage))
}

// calls reports whether evaluating the expression calls anything. Otherwise it takes no time.
func calls(value ast.Expr) (found bool) {
	ast.Inspect(value, func(node ast.Node) bool {
		_, isCall := node.(*ast.CallExpr)
		_, isFunction := node.(*ast.FuncLit)
		found = found || isCall
		return !isFunction
	})
	return found
}

// wrapper returns the code that goes before the value of the variables d. It
// reports false if their types cannot be written down outside their packages.
func (k keeper) wrapper(d *declaration, needed []*declaration) (code string, ok bool) {
	names := d.variables().Names
	if slices.ContainsFunc(names, func(name *ast.Ident) bool { return !nameable(k.types.Defs[name].Type()) }) {
		return "", false
	}
	var parameters, results, addresses, uses, sources []string
	for i, name := range names {
		result := fmt.Sprint("tnkit_result", i)
		written := types.TypeString(k.types.Defs[name].Type(), k.qualifier)
		parameters = append(parameters, result+" "+written)
		results = append(results, result)
		addresses = append(addresses, "&"+result)
	}
	for _, other := range needed {
		// A method may name a variable that is made from this one, and pointing to that would be a cycle.
		if other.variables() == nil || k.turn(other) >= k.turn(d) {
			continue
		}
		sources = append(sources, strings.Join(other.names, ", "))
		for _, name := range other.names {
			if name != "_" {
				uses = append(uses, "&"+name)
			}
		}
	}
	recipe := k.recipe(needed)
	variable := fmt.Sprintf("Name: %q, Recipe: %q, Own: %t, Hidden: %q, Chance: %t, "+
		"Results: []interface{}{%s}, Uses: []interface{}{%s}, Sources: %#v, Watch: tnkit_watchFiles",
		strings.Join(d.names, ", "), recipe.digest, d.declaresAny(k.own), recipe.hidden, recipe.chance,
		strings.Join(addresses, ", "), strings.Join(uses, ", "), sources)
	return fmt.Sprintf("func() (%s) { %[2]s.Evaluate(%[2]s.Variable{%s}, func() { %s = ",
		strings.Join(parameters, ", "), k.alias(keepPackage), variable, strings.Join(results, ", ")), true
}

// turn returns the place of some variables in the order of initialisation, or -1 if they have no value.
func (k keeper) turn(d *declaration) int {
	spec := d.variables()
	return slices.IndexFunc(k.types.InitOrder, func(step *types.Initializer) bool {
		return spec.Pos() <= step.Rhs.Pos() && step.Rhs.Pos() < spec.End()
	})
}

func (k keeper) qualifier(pkg *types.Package) string {
	if pkg.Path() == "main" {
		return ""
	}
	return k.alias(pkg.Path())
}

func (k keeper) alias(path string) string {
	if k.aliases[path] == "" {
		k.aliases[path] = fmt.Sprint("tnkit_import", len(k.aliases))
	}
	return k.aliases[path]
}

// foreignName matches a type of another package that is not exported, or whose
// package is internal to another module.
var foreignName = regexp.MustCompile(`<[^>]*>\.[^\p{Lu}]|<internal>`)

// nameable reports whether the cell's package can write the type down.
func nameable(t types.Type) bool {
	return !foreignName.MatchString(types.TypeString(t, func(pkg *types.Package) string {
		switch path := pkg.Path(); {
		case path == "main":
			return ""
		case strings.Contains("/"+path+"/", "/internal/") && !strings.HasPrefix(path, LibraryModule+"/"):
			return "<internal>"
		}
		return "<other>"
	}))
}

// A recipe is what the source says about how a value is made.
type recipe struct {
	digest string // of the declarations, and of the compiled packages that they use
	hidden string // a package through which it may read what no file shows
	chance bool   // whether it draws unseeded random numbers or reads the clock
}

var (
	// These packages reach other programs, other machines, or files without package os.
	hiddenInput = regexp.MustCompile(`^(os/exec|net|net/(http|rpc|smtp)|database/sql|syscall|golang.org/x/sys/unix)$`)
	// These names give another result in every cell.
	byChance = regexp.MustCompile(`^(math/rand(/v2)?\.([^N]|N$|Norm)|crypto/rand\.|time\.(Now|Since|Until)$)`)
)

func (k keeper) recipe(needed []*declaration) (r recipe) {
	digest := sha256.New()
	for _, d := range needed {
		fmt.Fprintln(digest, k.textOf(d.node))
		for node := range ast.Preorder(d.node) {
			name, _ := node.(*ast.Ident)
			object := k.types.Uses[name]
			if object == nil || object.Pkg() == nil || object.Parent() != object.Pkg().Scope() {
				continue
			}
			path := object.Pkg().Path()
			fmt.Fprintln(digest, k.archives[path])
			if hiddenInput.MatchString(path) {
				r.hidden = path
			}
			if _, isType := object.(*types.TypeName); !isType && byChance.MatchString(path+"."+object.Name()) {
				r.chance = true
			}
		}
	}
	// An init function of any package may change what another does, as an image format does by registering itself.
	for _, spec := range k.Imports {
		if importName(spec) == "_" && importPath(spec) != sharedPipePackage {
			fmt.Fprintln(digest, k.archives[importPath(spec)])
		}
	}
	r.digest = fmt.Sprintf("%x", digest.Sum(nil))
	return r
}
