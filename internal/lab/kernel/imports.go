package kernel

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// knownPackages maps the names that a cell can use without an import to import paths.
func knownPackages(library string) map[string]string {
	known := map[string]string{}
	// If the library is unreadable, the build says so.
	offered, _ := os.ReadFile(filepath.Join(library, "internal", "lab", "offered", "offered.go"))
	for _, imported := range parse(string(offered)).importPaths() {
		known[path.Base(imported)] = imported
	}
	entries, _ := os.ReadDir(filepath.Join(library, "tnkit"))
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "testdata" {
			known[entry.Name()] = path.Join(LibraryModule, "tnkit", entry.Name())
		}
	}
	return known
}

// addImports gives text an import for each name before a dot that is in known,
// or that earlier, another file of its package, imports.
func addImports(text, earlier string, known map[string]string) string {
	file, other, wanted := parse(text), parse(earlier), maps.Clone(known)
	if !file.Package.IsValid() {
		return text
	}
	for _, spec := range other.Imports {
		wanted[importName(spec)] = importPath(spec)
	}
	for _, spec := range file.Imports {
		delete(wanted, importName(spec))
	}
	for _, d := range other.declarations() {
		for _, name := range d.names {
			delete(wanted, name)
		}
	}
	var imports strings.Builder
	for _, name := range file.qualifiers() {
		switch imported := wanted[name]; {
		case imported == "":
		case name == path.Base(imported):
			fmt.Fprintf(&imports, "; import %q", imported)
		default:
			fmt.Fprintf(&imports, "; import %s %q", name, imported)
		}
	}
	return file.withHeader(imports.String())
}

// MendImports gives the Go file exactly the imports that it needs. It starts
// goimports only where the packages that cells know by name do not suffice, and
// returns what that printed.
func (in *Installation) MendImports(file string) ([]byte, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	mended := parse(addImports(string(text), "", knownPackages(in.Library)))
	if err := os.WriteFile(file, []byte(mended.text), 0o666); err != nil {
		return nil, err
	}
	var imported []string
	for _, spec := range mended.Imports {
		imported = append(imported, importName(spec))
	}
	used := mended.qualifiers()
	slices.Sort(imported)
	slices.Sort(used)
	if mended.parses && slices.Equal(imported, used) {
		return nil, nil
	}
	goimports := exec.Command(in.Goimports, "-w", file)
	goimports.Dir = filepath.Dir(file)
	// To find a package it lists every module, which would wait for the network.
	goimports.Env = append(goimports.Environ(), "GOPROXY=off")
	return goimports.CombinedOutput()
}

// ForGopls returns a file's text as gopls should see it. A cell that is being
// typed does not parse and so has no imports yet, and without them nothing after
// "pod." could be completed.
func (in *Installation) ForGopls(cellDir, file, text string) string {
	if filepath.Dir(file) != cellDir || filepath.Ext(file) != ".go" {
		return text
	}
	// GoNB puts the other cells' declarations here when main.go lacks them.
	earlier, _ := os.ReadFile(filepath.Join(cellDir, "other.go"))
	return addImports(text, string(earlier), knownPackages(in.Library))
}
