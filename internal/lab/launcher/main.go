// Command launcher starts an unmodified GoNB so that its cells can import tnkit.
//
// GoNB runs "go", "goimports" and "gopls" from its PATH. The launcher's
// folder holds it under those names as well, and comes first on that PATH.
// So called, it adjusts the few commands that GoNB gives for a cell and hands
// everything else to the real program:
//
//   - "go mod init" makes a module that already requires the library;
//   - "goimports" is told where tnkit, display, mat and the like are, and need not search;
//   - "gopls" is told the same, so that it completes in a cell without imports;
//   - "go get" is left out unless the cell imports some other module;
//   - "go build" leaves out debugging information, which halves the link, and
//     does not look again at packages that have not changed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// What the launcher passes on, through GoNB, to its other roles.
const (
	libraryEnv   = "TNKIT_KERNEL_LIBRARY"
	goEnv        = "TNKIT_KERNEL_GO"
	goimportsEnv = "TNKIT_KERNEL_GOIMPORTS"
	goplsEnv     = "TNKIT_KERNEL_GOPLS"
)

// The compiler and the linker live for a moment, and collecting garbage only slows them.
var hurry = []string{"GOGC=off", "GOMEMLIMIT=512MiB"}

func main() {
	var err error
	switch args := os.Args[1:]; filepath.Base(os.Args[0]) {
	case "go":
		err = goCommand(args)
	case "goimports":
		err = goimportsCommand(args)
	case "gopls":
		err = goplsCommand(args)
	default:
		err = startKernel()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tnkit:", err)
		os.Exit(1)
	}
}

// become replaces this process with program.
func become(program string, args []string, env ...string) error {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	err := syscall.Exec(program, append([]string{program}, args...), os.Environ())
	return fmt.Errorf("cannot start %s (%w); run \"tnkit install\" again", program, err)
}

func startKernel() error {
	var libraries []string
	flag.Func("library", "`folder` of the library; of several, the first that still exists", func(dir string) error {
		libraries = append(libraries, dir)
		return nil
	})
	goProgram := flag.String("go", "", "the go command")
	gonb := flag.String("gonb", "", "the GoNB kernel")
	goimports := flag.String("goimports", "", "the goimports command")
	gopls := flag.String("gopls", "", "the gopls command, if completion is wanted")
	flag.Parse()

	found := slices.IndexFunc(libraries, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "go.mod"))
		return err == nil
	})
	if found < 0 {
		return errors.New(`the library is gone; run "tnkit install" again`)
	}
	realGo, err := exec.LookPath(*goProgram)
	if err != nil { // Go was upgraded or moved
		if realGo, err = exec.LookPath("go"); err != nil {
			return errors.New(`the go command is gone; install Go and run "tnkit install" again`)
		}
	}
	return become(*gonb, flag.Args(),
		"PATH="+filepath.Dir(os.Args[0])+string(filepath.ListSeparator)+os.Getenv("PATH"),
		libraryEnv+"="+libraries[found], goEnv+"="+realGo, goimportsEnv+"="+*goimports, goplsEnv+"="+*gopls)
}

// cellDir returns the folder in which GoNB compiles cells, or "" if the
// command was started in another.
func cellDir() string {
	dir := os.Getenv("GONB_TMP_DIR")
	want, err1 := os.Stat(dir)
	here, err2 := os.Stat(".")
	if err1 != nil || err2 != nil || !os.SameFile(want, here) {
		return ""
	}
	return dir
}

func goCommand(args []string) error {
	realGo, library, dir := os.Getenv(goEnv), os.Getenv(libraryEnv), cellDir()
	if dir == "" {
		return become(realGo, args)
	}
	name := filepath.Base(dir)
	switch {
	case slices.Equal(args, []string{"mod", "init", name}):
		return writeModule(dir, name, library)
	case slices.Equal(args, []string{"get"}) && importsAreAtHand(filepath.Join(dir, "main.go")),
		slices.Equal(args, []string{"get", "-t"}) && importsAreAtHand(filepath.Join(dir, "main_test.go")):
		return nil
	case len(args) >= 3 && slices.Equal(args[:3], []string{"build", "-o", filepath.Join(dir, name)}):
		if len(args) == 3 && buildDirectly(realGo, args[2]) == nil {
			return nil
		}
		// A notebook's %goflags come later and so win.
		quick := []string{"build", "-buildvcs=false", "-gcflags=-dwarf=false", "-ldflags=-s -w"}
		return become(realGo, append(quick, args[1:]...), hurry...)
	}
	return become(realGo, args)
}

func goimportsCommand(args []string) error {
	if len(args) == 2 && args[0] == "-w" && cellDir() != "" {
		source, err := os.ReadFile(args[1])
		if err == nil {
			err = os.WriteFile(args[1], []byte(addImports(string(source), "", knownPackages(os.Getenv(libraryEnv)))), 0o666)
		}
		if err != nil {
			return err
		}
	}
	// To find a package it lists every module, which would wait for the network.
	return become(os.Getenv(goimportsEnv), args, "GOPROXY=off")
}
