package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
)

// Finding is the state of one piece of the set-up.
type Finding struct {
	// Subject names the piece, and Detail says where it is.
	Subject, Detail string
	// Problem says what is wrong with it and what to do, or is nil.
	Problem error
}

// Examine checks every piece of the set-up, and changes nothing.
func (h *Home) Examine(ctx context.Context) []Finding {
	library := h.builtInLibrary()
	findings := []Finding{library.finding(ctx, "install")}
	if clone := Clone(); clone != "" {
		findings[0] = Finding{Subject: library.title, Detail: clone}
	}
	dir := cmp.Or(Clone(), library.dir)
	if !exists(dir) {
		dir = "/"
	}
	tools, err := findGo(ctx, dir)
	findings = append(findings, Finding{"Go", tools.version + ", " + tools.program, err})
	if err == nil {
		for _, p := range []part{h.gonb(tools), h.goimports(tools), h.sheetReader(tools), h.gopls(tools)} {
			findings = append(findings, p.finding(ctx, "install"))
		}
	}
	jupyter := Finding{Subject: "JupyterLab"}
	if python := usersJupyter(ctx); python != "" {
		jupyter.Detail = "your own " + labVersion(ctx, python) + ", " + python
	} else {
		jupyter = h.privateJupyter().finding(ctx, "lab")
		if jupyter.Problem != nil && venvPython(ctx) == "" && findConda() == "" {
			jupyter.Problem = errNoPython
		}
	}
	return append(findings, jupyter, h.echartsScript("").finding(ctx, "install"), examineRegistration())
}

// finding describes the part, which the subcommand remedy makes.
func (p part) finding(ctx context.Context, remedy string) Finding {
	var state string
	switch {
	case p.whole(ctx):
		return Finding{Subject: p.title, Detail: p.dir}
	case !exists(p.dir):
		state = "is not set up"
	case !exists(filepath.Join(p.dir, wholeMark)):
		state = "is unfinished, as its set-up failed or was interrupted"
	default:
		state = "is damaged"
	}
	return Finding{Subject: p.title, Problem: fmt.Errorf("it %s; run \"tnkit %s\" with the network on", state, remedy)}
}

func examineRegistration() Finding {
	dir, spec, err := registeredKernel()
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New(`other Jupyters do not know the kernel; run "tnkit install"`)
	}
	// A library that is gone has a spare, which is named last.
	if i := slices.Index(spec.Argv, "-library"); err == nil && i >= 0 && i+3 < len(spec.Argv) {
		for _, path := range append(spec.Argv[:i:i], spec.Argv[i+3]) {
			if filepath.IsAbs(path) && !exists(path) {
				err = fmt.Errorf("it names %s, which is gone; run \"tnkit install\"", path)
			}
		}
	}
	return Finding{"the registration", dir, err}
}
