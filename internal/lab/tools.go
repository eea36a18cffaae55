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
	"github.com/tnkit/tnkit/internal/lab/gonb"
	"github.com/tnkit/tnkit/internal/lab/kernel"
)

const (
	goimportsVersion = "v0.50.0"
	goplsVersion     = "v0.23.0"
)

// cellPackages are compiled during set-up, so that the first cell is quick and
// needs no network.
var cellPackages = []string{"./internal/lab/offered", "./internal/lab/keep", "./internal/lab/pipe/...", "./tnkit/..."}

// builtInModule returns the go.mod that this program was built with.
func builtInModule() *modfile.File {
	content, _ := source.Files.ReadFile("go.mod")
	module, _ := modfile.ParseLax("go.mod", content, nil) // the compiler has accepted it
	return module
}

// gonbVersion is that of the client library, which the kernel must match.
func gonbVersion() string {
	required := builtInModule().Require
	i := slices.IndexFunc(required, func(r *modfile.Require) bool { return r.Mod.Path == gonb.Module })
	return required[i].Mod.Version
}

// toolchain is a go command that can build the library in a folder.
type toolchain struct {
	program, version, library string
	flags                     string // GOFLAGS, without those that suit only the user's own modules
}

// findGo returns the toolchain that the go command on the PATH selects for the library.
func findGo(ctx context.Context, library string) (toolchain, error) {
	remedy := "install Go " + builtInModule().Go.Version + " or newer from https://go.dev/dl"
	program, err := exec.LookPath("go")
	if err != nil {
		return toolchain{}, errors.New("cells are compiled by Go, which is not on the PATH: " + remedy)
	}
	query := command(ctx, program, "env", "GOVERSION", "GOROOT", "GOFLAGS")
	query.Dir, query.Env = library, withEnv("GOWORK=off")
	out, err := output(query)
	if err != nil {
		return toolchain{}, fmt.Errorf("%s: %w", remedy, err)
	}
	version, rest, _ := strings.Cut(out, "\n")
	root, flags, _ := strings.Cut(rest, "\n")
	return toolchain{filepath.Join(root, "bin", "go"), version, library, kernel.OwnModuleFlags(flags)}, nil
}

func (t toolchain) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := command(ctx, t.program, args...)
	cmd.Dir = t.library
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOFLAGS="+t.flags)
	return cmd
}

func (t toolchain) run(ctx context.Context, args ...string) error {
	_, err := output(t.command(ctx, args...))
	return err
}

// toolDir names a tool's folder after Go's release too, since a tool parses
// only the language of the release that built it.
func (h *Home) toolDir(t toolchain, name, version string) string {
	release := strings.SplitN(t.version+".", ".", 3)
	return h.partDir(name + "-" + version + "-" + release[0] + "." + release[1])
}

// gonb is the kernel: GoNB with the edits of package gonb.
func (h *Home) gonb(t toolchain) part {
	version := gonbVersion() + "-" + sourceDigest(source.Files, "internal/lab")
	p := part{title: "GoNB " + gonbVersion(), dir: h.toolDir(t, "gonb", version), file: "gonb"}
	p.make = func(ctx context.Context) error {
		if err := t.run(ctx, "mod", "download", gonb.Module); err != nil {
			return err
		}
		original, err := output(t.command(ctx, "list", "-m", "-f", "{{.Dir}}", gonb.Module))
		if err != nil {
			return err
		}
		edited := filepath.Join(p.dir, "source")
		if err := gonb.Write(edited, os.DirFS(original), t.library); err != nil {
			return err
		}
		return t.run(ctx, "build", "-C", edited, "-ldflags=-s -w", "-o", p.path(), ".")
	}
	p.works = starts(p.path(), "-V")
	return p
}

// sheetReader reads workbooks for cells, which do not link the library for them.
func (h *Home) sheetReader(t toolchain) part {
	version := digest([]byte(sourceDigest(source.Files, "go.sum") + sourceDigest(source.Files, "internal")))
	p := part{title: "the reader of workbooks", dir: h.toolDir(t, "sheetreader", version), file: "sheetreader"}
	p.make = func(ctx context.Context) error {
		return t.run(ctx, "build", "-ldflags=-s -w", "-o", p.path(), "./internal/formats/xlsx/sheetreader")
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
