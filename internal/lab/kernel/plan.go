package kernel

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// A plan remembers where the compiled packages are that cells import. Finding
// that out again is a third of what "go build" spends on a cell.
type plan struct {
	imports  []string          // what was asked for
	flags    []string          // the notebook's build flags
	archives map[string]string // by import path; a file's name follows from its content
	editable []string          // the folders with source outside the module cache
	stamp    [sha256.Size]byte
	types    types.Importer

	goroot   string
	language string // the module's Go version, such as go1.26
	godebug  string // the settings that follow from go.mod
}

// listedPackage holds the fields that "go list" is asked for.
type listedPackage struct {
	ImportPath, Root, Export, Dir, DefaultGODEBUG string
	EmbedFiles                                    []string
	Module                                        struct {
		Main      bool
		Replace   *struct{}
		GoVersion string
	}
}

// currentPlan returns the last cell's plan if it still holds and has the imports, and otherwise a new one.
func (b *Builder) currentPlan(imports, flags []string) (*plan, error) {
	imports = append(slices.Clone(imports), "runtime", keepPackage)
	if p := b.plan; p != nil && slices.Equal(p.flags, flags) && p.stamp == p.currentStamp(b.Dir) {
		if !slices.ContainsFunc(imports, p.lacks) {
			return p, nil
		}
		imports = append(imports, p.imports...) // so that cells with different imports do not take turns
	}
	slices.Sort(imports)
	p := &plan{imports: slices.Compact(imports), flags: flags, archives: map[string]string{}}
	packages, err := b.list(slices.Concat(flags, []string{"-export", "-deps", "--"}, p.imports)...)
	if err != nil {
		return nil, err
	}
	for _, pkg := range packages {
		p.archives[pkg.ImportPath] = pkg.Export
		if pkg.ImportPath == "runtime" {
			p.goroot = pkg.Root
		}
		if pkg.Module.Main || pkg.Module.Replace != nil {
			p.editable = append(p.editable, pkg.Dir)
			for _, name := range pkg.EmbedFiles {
				p.editable = append(p.editable, filepath.Dir(filepath.Join(pkg.Dir, name)))
			}
		}
	}
	p.editable = slices.Compact(p.editable)
	cell, err := b.list("-e", "-find", ".")
	if err != nil {
		return nil, err
	}
	p.language, p.godebug = "go"+cell[0].Module.GoVersion, cell[0].DefaultGODEBUG
	p.types = importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(p.archives[path])
	})
	p.stamp = p.currentStamp(b.Dir)
	b.plan = p
	return p, nil
}

func (b *Builder) list(args ...string) (packages []listedPackage, err error) {
	const fields = "-json=ImportPath,Root,Export,Dir,DefaultGODEBUG,EmbedFiles,Module"
	args = slices.Concat([]string{"list", fields}, CellTags(os.Getenv("GOFLAGS")), args)
	listing, err := b.command("go", args...).Output()
	for decoder := json.NewDecoder(bytes.NewReader(listing)); err == nil && decoder.More(); {
		packages = append(packages, listedPackage{})
		err = decoder.Decode(&packages[len(packages)-1])
	}
	return packages, err
}

func (p *plan) lacks(path string) bool {
	_, known := p.archives[path]
	return !known
}

// currentStamp changes with anything that could make the archives stale.
func (p *plan) currentStamp(dir string) [sha256.Size]byte {
	state := fmt.Appendln(nil, os.Environ())
	describe := func(path string) {
		if info, err := os.Stat(path); err == nil {
			state = fmt.Appendln(state, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	describe(filepath.Join(dir, "go.mod"))
	describe(filepath.Join(dir, "go.work"))
	for _, folder := range p.editable {
		entries, _ := os.ReadDir(folder) // a folder that is gone changes the stamp too
		for _, entry := range entries {
			describe(filepath.Join(folder, entry.Name()))
		}
	}
	return sha256.Sum256(state)
}

// typeCheck finds the types in a program, and the imports that it does not use.
// The types are nil if the program has any other error.
func (p *plan) typeCheck(s source) (info *types.Info, unusedImports []ast.Node) {
	info = &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	correct := true
	config := types.Config{Importer: p.types, Error: func(err error) {
		problem, _ := errors.AsType[types.Error](err)
		i := slices.IndexFunc(s.Imports, func(spec *ast.ImportSpec) bool { return spec.Pos() == problem.Pos })
		if problem.Soft && i >= 0 {
			unusedImports = append(unusedImports, s.withKeyword(s.Imports[i]))
		} else {
			correct = false
		}
	}}
	_, _ = config.Check("main", s.positions, []*ast.File{s.File}, info) // config.Error has seen every error
	if !correct {
		return nil, unusedImports
	}
	return info, unusedImports
}

// importConfig tells the compiler and the linker where the packages are.
func (p *plan) importConfig() (config []byte) {
	for path, archive := range p.archives {
		if archive != "" { // unsafe has none
			config = fmt.Appendf(config, "packagefile %s=%s\n", path, archive)
		}
	}
	return config
}
