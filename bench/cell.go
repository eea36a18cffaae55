package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tnkit/tnkit/internal/lab"
	"github.com/tnkit/tnkit/internal/lab/gonb"
)

func init() {
	// The set-up's programs end before the sides start.
	setUp := func(string) error { _, err := kernelSetup(); return err }
	rows = append(rows, row{
		name: "warm-cell", work: "A warm cell that shows a POD figure", peer: "GoNB as installed", target: 3,
		elsewhere: true, input: setUp,
		ours:   cellSide(false, podCell, podCell),
		theirs: cellSide(true, podCell, podCell),
	}, row{
		name: "kept-cell", work: "A second cell that shows a slow goodness-of-fit test", peer: "the first cell",
		target:    4,
		elsewhere: true, input: setUp,
		ours:   cellSide(false, fitDeclaration+fitCell, fitCell),
		theirs: cellSide(false, podCell, fitDeclaration+fitCell),
	})
}

//go:embed peers/kernel.py
var kernelDriver string

// Each cell shows one picture and prints one number. Its title differs at every
// run, as after an edit, or Go would reuse the last program.
const (
	cellImports = `import (
	"fmt"
	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit"
)
`
	podCell = `%%%%
network := tnkit.Must(generators.PeriodicER(generators.PeriodicEROptions{Seed: 1}))
pod := tnkit.Must(tnkit.POD(network, tnkit.PODOptions{}))
display.Show(pod.Orbit().Title("Run %d of %d"))
fmt.Println(pod.Eigenvalues[0])`
	fitDeclaration = `var model = generators.PersistenceOptions{Days: 30, Seed: 1}
var observed = tnkit.Must(generators.Persistence(model))
var fit = tnkit.Must(tnkit.GOF(observed, model.Draw, tnkit.GOFOptions{Replicates: 4999}))
`
	fitCell = `%%%%
display.Show(fit.Card().Title("Run %d of %d"))
fmt.Println(fit.P)`
)

// cellSide runs the first cell on a new kernel and times the other. A plain kernel is GoNB as installed.
func cellSide(plain bool, first, timed string) side {
	return func(dir string) (func() (answer, error), error) {
		run, err := startKernel(dir, plain)
		if err == nil {
			_, err = run(first)
		}
		return func() (answer, error) { return run(timed) }, err
	}
}

func kernelSetup() (*lab.Setup, error) {
	home, err := lab.Open(os.Stderr)
	if err != nil {
		return nil, err
	}
	return home.Prepare(context.Background(), lab.Needs{Jupyter: true})
}

// startKernel starts a kernel, which ends with this process, and returns a function that runs a cell on it.
func startKernel(dir string, plain bool) (func(cell string) (answer, error), error) {
	setup, err := kernelSetup()
	if err != nil {
		return nil, err
	}
	args := []string{lab.KernelName}
	if plain { // installed as GoNB's manual says for a local module
		original := filepath.Join(dir, "gonb")
		build := exec.Command(setup.Go, "build", "-C", setup.Library, "-o", original, gonb.Module)
		if out, err := build.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("building GoNB: %w: %s", err, out)
		}
		install := exec.Command(original, "-install", "-force_deps", "-go_work="+setup.Library)
		args = []string{"gonb"}
		path := filepath.Dir(setup.Goimports) + string(filepath.ListSeparator) + os.Getenv("PATH")
		if err := errors.Join(os.Setenv("JUPYTER_DATA_DIR", dir), os.Setenv("PATH", path)); err != nil {
			return nil, err
		}
		if out, err := install.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("installing GoNB: %w: %s", err, out)
		}
	}
	driver, err := setup.Script(context.Background(), kernelDriver, args...)
	if err != nil {
		return nil, err
	}
	driver.Dir, driver.Stderr = dir, os.Stderr
	cells, err1 := driver.StdinPipe()
	printed, err2 := driver.StdoutPipe()
	if err := errors.Join(err1, err2, driver.Start()); err != nil {
		return nil, err
	}
	replies, runs := bufio.NewReader(printed), 0
	return func(cell string) (answer, error) {
		runs++
		var number float64
		err := json.NewEncoder(cells).Encode(cellImports + fmt.Sprintf(cell, runs, os.Getpid()))
		if err == nil {
			_, err = fmt.Fscanln(replies, &number)
		}
		return answer{"number": {number}}, err
	}, nil
}
