package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	source "github.com/tnkit/tnkit"
)

const (
	gonbModule       = "github.com/janpfeifer/gonb"
	goimportsVersion = "v0.50.0"
	goplsVersion     = "v0.23.0"
	launcherSource   = "internal/lab/launcher"
)

// cellPackages are compiled during set-up, so that the first cell is quick and
// needs no network.
var cellPackages = []string{"./internal/lab/offered", "./tnkit/..."}

// builtInModule returns the go.mod that this program was built with.
func builtInModule() *modfile.File {
	content, _ := source.Files.ReadFile("go.mod")
	module, _ := modfile.ParseLax("go.mod", content, nil) // the compiler has accepted it
	return module
}

// gonbVersion is that of the client library, which the kernel must match.
func gonbVersion() string {
	required := builtInModule().Require
	return required[slices.IndexFunc(required, func(r *modfile.Require) bool { return r.Mod.Path == gonbModule })].Mod.Version
}

// toolchain is a go command that can build the library in a folder.
type toolchain struct {
	program, version, library string
}

// findGo returns the toolchain that the go command on the PATH selects for the library.
func findGo(ctx context.Context, library string) (toolchain, error) {
	program, err := exec.LookPath("go")
	if err != nil {
		return toolchain{}, errors.New("cells are compiled by Go, which is not on the PATH: install Go " +
			builtInModule().Go.Version + " or newer from https://go.dev/dl")
	}
	out, err := output(toolchain{program: program, library: library}.command(ctx, "env", "GOVERSION", "GOROOT"))
	if err != nil {
		return toolchain{}, fmt.Errorf("install Go %s or newer from https://go.dev/dl: %w", builtInModule().Go.Version, err)
	}
	version, root, _ := strings.Cut(out, "\n")
	return toolchain{filepath.Join(root, "bin", "go"), version, library}, nil
}

func (t toolchain) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := command(ctx, t.program, args...)
	cmd.Dir = t.library
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	return cmd
}

func (t toolchain) run(ctx context.Context, args ...string) error {
	_, err := output(t.command(ctx, args...))
	return err
}

// build compiles a command that the library's go.mod provides.
func (t toolchain) build(ctx context.Context, program, pkg string) error {
	return t.run(ctx, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, pkg)
}

// toolDir names a tool's folder after Go's release too, since a tool parses
// only the language of the release that built it.
func (h *Home) toolDir(t toolchain, name, version string) string {
	release := strings.SplitN(t.version+".", ".", 3)
	return h.partDir(name + "-" + version + "-" + release[0] + "." + release[1])
}

func (h *Home) gonb(t toolchain) part {
	p := part{title: "GoNB " + gonbVersion(), dir: h.toolDir(t, "gonb", gonbVersion()), file: "gonb"}
	p.make = func(ctx context.Context) error { return t.build(ctx, p.path(), gonbModule) }
	p.works = starts(p.path(), "-V")
	return p
}

func (h *Home) launcher(t toolchain) part {
	p := part{title: "the kernel's launcher", dir: h.toolDir(t, "launcher", sourceDigest(source.Files, launcherSource)), file: "tnkit-kernel"}
	p.make = func(ctx context.Context) error {
		err := t.build(ctx, p.path(), "./"+launcherSource)
		for _, role := range []string{"go", "goimports", "gopls"} {
			err = errors.Join(err, os.Symlink(p.file, filepath.Join(p.dir, role)))
		}
		return err
	}
	p.works = starts(p.path(), "-help")
	return p
}

func (h *Home) goimports(t toolchain) part {
	return h.installed(t, "golang.org/x/tools/cmd/goimports", goimportsVersion, "-l")
}

func (h *Home) gopls(t toolchain) part {
	return h.installed(t, "golang.org/x/tools/gopls", goplsVersion, "version")
}

// installed is a tool that "go install" provides, and that ends at once when given probe.
func (h *Home) installed(t toolchain, pkg, version, probe string) part {
	name := filepath.Base(pkg)
	p := part{title: name + " " + version, dir: h.toolDir(t, name, version), file: name}
	p.make = func(ctx context.Context) error {
		cmd := t.command(ctx, "install", "-ldflags=-s -w", pkg+"@"+version)
		cmd.Env = append(cmd.Env, "GOBIN="+p.dir)
		_, err := output(cmd)
		return err
	}
	p.works = starts(p.path(), probe)
	return p
}

// starts returns a check that the program runs with this argument.
func starts(program, argument string) func(context.Context) bool {
	return func(ctx context.Context) bool { return command(ctx, program, argument).Run() == nil }
}
