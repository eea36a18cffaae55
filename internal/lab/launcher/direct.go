package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
)

// A third of "go build" for a cell goes into finding that the packages it
// imports are compiled already. A plan remembers where they are.
type plan struct {
	Archives map[string]string // by import path
	Editable []string          // the folders with source outside the module cache
	Stamp    []byte
}

// harmlessFlags matches a GOFLAGS that asks nothing of the compiler or the linker.
var harmlessFlags = regexp.MustCompile(`^(\s*-(buildvcs|mod)\S*)*\s*$`)

// buildDirectly makes the program of the cell in the working folder with the
// compiler and the linker alone. After any error "go build" must do the work,
// and knows best what to say.
func buildDirectly(goProgram, program string) error {
	sources, _ := filepath.Glob("*.go") // the pattern is well formed
	imports, err := importsOf("main.go")
	if err != nil || len(sources) != 1 || !harmlessFlags.MatchString(os.Getenv("GOFLAGS")) {
		return errors.New("the cell needs more than that")
	}
	p, err := currentPlan(goProgram, append(imports, "runtime"))
	if err != nil {
		return err
	}
	var config []byte
	for path, archive := range p.Archives {
		if archive != "" { // unsafe has none
			config = fmt.Appendf(config, "packagefile %s=%s\n", path, archive)
		}
	}
	if err := os.WriteFile(".importcfg", config, 0o666); err != nil {
		return err
	}
	tools := filepath.Join(goProgram, "..", "..", "pkg", "tool", runtime.GOOS+"_"+runtime.GOARCH)
	for _, args := range [][]string{
		{"compile", "-importcfg=.importcfg", "-o=.main.a", "-p=main", "-pack", "-complete", "-dwarf=false", "-lang=" + version.Lang(runtime.Version()), "main.go"},
		{"link", "-importcfg=.importcfg", "-o=" + program, "-s", "-w", ".main.a"},
	} {
		tool := exec.Command(filepath.Join(tools, args[0]), args[1:]...)
		tool.Env = append(os.Environ(), hurry...)
		if err := tool.Run(); err != nil {
			return err
		}
	}
	return nil
}

// currentPlan returns the last cell's plan if it still holds, and otherwise a new one.
func currentPlan(goProgram string, imports []string) (p plan, err error) {
	const file = ".plan.json"
	if saved, err := os.ReadFile(file); err == nil && json.Unmarshal(saved, &p) == nil && bytes.Equal(p.Stamp, p.stamp()) &&
		!slices.ContainsFunc(imports, func(path string) bool { _, known := p.Archives[path]; return !known }) {
		return p, nil
	}
	listing, err := exec.Command(goProgram, append([]string{"list", "-export", "-deps", "-json=ImportPath,Export,Dir,EmbedFiles,Module", "--"}, imports...)...).Output()
	if err != nil {
		return p, err
	}
	p = plan{Archives: map[string]string{}}
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
		var pkg struct {
			ImportPath, Export, Dir string
			EmbedFiles              []string
			Module                  struct {
				Main    bool
				Replace *struct{}
			}
		}
		if err := packages.Decode(&pkg); err != nil {
			return p, err
		}
		p.Archives[pkg.ImportPath] = pkg.Export
		if pkg.Module.Main || pkg.Module.Replace != nil {
			p.Editable = append(p.Editable, pkg.Dir)
			for _, name := range pkg.EmbedFiles {
				p.Editable = append(p.Editable, filepath.Dir(filepath.Join(pkg.Dir, name)))
			}
		}
	}
	p.Editable = slices.Compact(p.Editable)
	p.Stamp = p.stamp()
	saved, err := json.Marshal(p)
	return p, errors.Join(err, os.WriteFile(file, saved, 0o666))
}

// stamp changes with anything that could make the archives stale.
func (p plan) stamp() []byte {
	sum := sha256.New()
	fmt.Fprintln(sum, os.Environ())
	describe(sum, "go.mod")
	describe(sum, "go.work")
	for _, dir := range p.Editable {
		entries, _ := os.ReadDir(dir) // a folder that is gone changes the stamp too
		for _, entry := range entries {
			describe(sum, filepath.Join(dir, entry.Name()))
		}
	}
	return sum.Sum(nil)
}

func describe(w io.Writer, path string) {
	if info, err := os.Stat(path); err == nil {
		fmt.Fprintln(w, path, info.Size(), info.ModTime().UnixNano())
	}
}
