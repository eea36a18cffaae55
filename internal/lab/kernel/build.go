package kernel

import (
	"errors"
	"fmt"
	"go/ast"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Builder compiles the cells of one notebook.
type Builder struct {
	// Dir is the folder of the notebook's module.
	Dir string

	plan *plan
}

// Cell is a program that GoNB has composed from a cell and all earlier declarations.
type Cell struct {
	// File is main.go or main_test.go in the builder's folder.
	File string
	// Own names what the cell itself declares. A method goes by the name of its type.
	Own []string
	// Command holds the arguments of the go command that would build it, up to Flags.
	Command []string
	// Flags are those that the notebook has set with %goflags.
	Flags []string
	// Program is the file to make. It is empty for tests, which only Command can build.
	Program string
}

// loaderPackage is the package whose code decides what a loaded file holds.
const loaderPackage = LibraryModule + "/tnkit/netio"

// linkFlags leave out debugging information, which halves the time of linking,
// and let package keep watch which files are opened. With a plan they also name
// the loader's code, so that cells share the cache of loaded files.
func linkFlags(p *plan) []string {
	flags := []string{"-s", "-w", "-checklinkname=0"}
	if p != nil && !p.lacks(loaderPackage) {
		revision := filepath.Base(p.archives[loaderPackage])
		flags = append(flags, "-X="+LibraryModule+"/internal/system/cache.library="+revision)
	}
	return flags
}

// withoutGC suits the compiler and the linker, which live for a moment.
var withoutGC = []string{"GOGC=off", "GOMEMLIMIT=512MiB"}

// harmlessFlags matches a GOFLAGS that asks nothing of the compiler or the linker.
var harmlessFlags = regexp.MustCompile(`^(\s*-(buildvcs|mod)\S*)*\s*$`)

func (b *Builder) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = b.Dir
	return cmd
}

// Fetch makes the imports of a Go file available, and reports whether it could.
// It asks the network only for modules that are missing, whereas "go get" asks
// about the versions of all.
func (b *Builder) Fetch(file string, flags []string) bool {
	text, err := os.ReadFile(file)
	if err != nil {
		return false
	}
	imports := parse(string(text)).importPaths()
	if _, err := b.currentPlan(imports, flags); err == nil {
		return true
	}
	_, err = b.list(slices.Concat(flags, []string{"-mod=mod", "-deps", "-test", "."})...)
	return err == nil
}

// Build compiles the cell, without the declarations that it does not use and
// with its slow values kept. After a failure it returns the compiler's messages,
// whose lines and columns are those of the file as it was given.
func (b *Builder) Build(cell Cell) ([]byte, error) {
	text, err := os.ReadFile(cell.File)
	if err != nil {
		return nil, err
	}
	// GoNB quotes the file in its reports of errors and panics, so it gets its text back.
	defer func() { _ = os.WriteFile(cell.File, text, 0o666) }() // the quotation would merely be odd

	whole, alone := parse(string(text)), !b.hasOtherSource()
	if whole.parses && (!alone || slices.ContainsFunc(whole.importPaths(), mayHoldGonbui)) {
		whole = parse(whole.withHeader(fmt.Sprintf("; import _ %q", sharedPipePackage)))
		if err := os.WriteFile(cell.File, []byte(whole.text), 0o666); err != nil {
			return nil, err
		}
	}
	p, err := b.currentPlan(whole.importPaths(), cell.Flags)
	if err != nil || !whole.parses || !alone {
		return b.goBuild(p, cell)
	}
	used := parse(whole.withoutUnused(append(testsIn(whole, cell), cell.Own...)))
	info, unusedImports := p.typeCheck(used)
	used.text = used.without(unusedImports)
	if info != nil && cell.Program != "" {
		keeping := keeper{source: used, types: info, archives: p.archives, own: cell.Own}
		if err := os.WriteFile(cell.File, []byte(keeping.rewrite()), 0o666); err != nil {
			return nil, err
		}
		if b.buildDirectly(p, cell) == nil {
			return nil, nil
		}
		if _, err := b.goBuild(p, cell); err == nil {
			return nil, nil
		}
	}
	if err := os.WriteFile(cell.File, []byte(used.text), 0o666); err != nil {
		return nil, err
	}
	return b.goBuild(p, cell)
}

const sharedPipePackage = LibraryModule + "/internal/lab/pipe/shared"

// withoutGonbui matches the standard library and the other packages that are known not to import gonbui.
var withoutGonbui = regexp.MustCompile(`^([^./]+(/|$)|gonum\.org/|github\.com/go-echarts/|` +
	regexp.QuoteMeta(LibraryModule) + `/(tnkit|display|generators)(/|$))`)

func mayHoldGonbui(imported string) bool { return !withoutGonbui.MatchString(imported) }

// hasOtherSource reports whether the user has put source files beside the
// cell's, which may use any declaration.
func (b *Builder) hasOtherSource() bool {
	entries, _ := os.ReadDir(b.Dir) // the build says why it is unreadable
	sources := slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
		return !slices.Contains([]string{".go", ".s", ".c"}, filepath.Ext(entry.Name()))
	})
	return len(sources) > 1
}

var testName = regexp.MustCompile(`^(Test|Benchmark|Example|Fuzz)`)

// testsIn names the functions that "go test" may call.
func testsIn(s source, cell Cell) (names []string) {
	for _, decl := range s.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && cell.Program == "" && testName.MatchString(function.Name.Name) {
			names = append(names, function.Name.Name)
		}
	}
	return names
}

func (b *Builder) goBuild(p *plan, cell Cell) ([]byte, error) {
	// The notebook's flags come last and so win.
	quick := []string{"-buildvcs=false", "-gcflags=-dwarf=false", "-ldflags=" + strings.Join(linkFlags(p), " ")}
	build := b.command("go", slices.Concat(cell.Command, quick, CellTags(os.Getenv("GOFLAGS")), cell.Flags)...)
	build.Env = append(build.Environ(), withoutGC...)
	return build.CombinedOutput()
}

// buildDirectly makes the program with the compiler and the linker alone. After
// any error "go build" must do the work, and knows best what to say.
func (b *Builder) buildDirectly(p *plan, cell Cell) error {
	if len(cell.Flags) > 0 || !harmlessFlags.MatchString(os.Getenv("GOFLAGS")) {
		return errors.New("only the go command understands build flags")
	}
	if err := os.WriteFile(filepath.Join(b.Dir, ".importcfg"), p.importConfig(), 0o666); err != nil {
		return err
	}
	compile := []string{
		"compile", "-importcfg=.importcfg", "-o=.main.a", "-p=main", "-pack", "-complete", "-dwarf=false",
		"-lang=" + version.Lang(p.language), filepath.Base(cell.File),
	}
	link := slices.Concat([]string{"link", "-importcfg=.importcfg", "-o=" + cell.Program}, linkFlags(p),
		[]string{"-X=runtime.godebugDefault=" + p.godebug, ".main.a"})
	tools := filepath.Join(p.goroot, "pkg", "tool", runtime.GOOS+"_"+runtime.GOARCH)
	for _, args := range [][]string{compile, link} {
		tool := b.command(filepath.Join(tools, args[0]), args[1:]...)
		// The linker records GOROOT, where the program finds time zones if the system has none.
		tool.Env = slices.Concat(tool.Environ(), withoutGC, []string{"GOROOT=" + p.goroot})
		if err := tool.Run(); err != nil {
			b.plan = nil // the build cache may have lost its archives
			return err
		}
	}
	return nil
}
