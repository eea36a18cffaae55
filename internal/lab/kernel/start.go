package kernel

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Installation says where set-up has put the programs and the library.
type Installation struct {
	Go, Goimports string
	Gopls         string // empty where nobody types, as under "tnkit run"
	Commands      string // the folder that holds the tnkit command
	Library       string

	libraries []string
}

// Installed is the installation of this kernel, as its command line gives it.
var Installed Installation

// DeclareFlags adds the installation's flags to the command line.
func (in *Installation) DeclareFlags() {
	flag.StringVar(&in.Go, "go", "", "the go command")
	flag.StringVar(&in.Goimports, "goimports", "", "the goimports command")
	flag.StringVar(&in.Gopls, "gopls", "", "the gopls command, if completion is wanted")
	flag.StringVar(&in.Commands, "commands", "", "a `folder` to put first on the cells' PATH")
	flag.Func("library", "`folder` of the library; of several, the first that still exists", func(dir string) error {
		in.libraries = append(in.libraries, dir)
		return nil
	})
}

// Start chooses the library and prepares the environment of cells and tools.
func (in *Installation) Start() error {
	found := slices.IndexFunc(in.libraries, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "go.mod"))
		return err == nil
	})
	if found < 0 {
		return errors.New(`the library is gone; run "tnkit install" again`)
	}
	in.Library = in.libraries[found]

	path := []string{os.Getenv("PATH")}
	if _, err := exec.LookPath(in.Go); err == nil { // otherwise Go was upgraded or moved, and the PATH finds it
		path = slices.Insert(path, 0, filepath.Dir(in.Go))
	}
	if in.Commands != "" {
		path = slices.Insert(path, 0, in.Commands)
	}
	err := errors.Join(
		os.Setenv("PATH", strings.Join(path, string(filepath.ListSeparator))),
		os.Unsetenv("GOWORK")) // the user's workspace does not hold the notebook's module
	if err != nil {
		return err
	}
	query := exec.Command("go", "env", "GOFLAGS")
	query.Dir = in.Library
	flags, err := query.Output()
	if err != nil {
		return errors.New(`the go command is gone; install Go and run "tnkit install" again`)
	}
	return os.Setenv("GOFLAGS", OwnModuleFlags(string(flags)))
}

// OwnModuleFlags returns GOFLAGS without the flags that suit only the user's own
// modules, such as -mod=vendor. The result is never empty, because an empty
// GOFLAGS would bring back the one that "go env -w" has stored.
func OwnModuleFlags(goflags string) string {
	flags := slices.DeleteFunc(strings.Fields(goflags), func(flag string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		return name == "mod" || name == "modfile" || name == "buildvcs"
	})
	return strings.Join(append(flags, "-buildvcs=false"), " ")
}

// CellTags returns the flag that keeps the library's heaviest dependencies out of
// cells, and with them cgo, which os/user would bring. There is none if GOFLAGS has
// tags of the user's, which it would replace.
func CellTags(goflags string) []string {
	if strings.Contains(goflags, "-tags") {
		return nil
	}
	return []string{"-tags=tnkit_cell,osusergo"}
}
