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
	rows = append(rows, row{
		name: "warm-cell", work: "A warm cell that shows a POD figure", peer: "GoNB as installed", target: 2, elsewhere: true,
		// The set-up's programs end before the sides start.
		input:  func(string) error { _, err := kernelSetup(); return err },
		ours:   func(dir string) (func() (answer, error), error) { return warmCell(dir, false) },
		theirs: func(dir string) (func() (answer, error), error) { return warmCell(dir, true) },
	})
}

//go:embed peers/kernel.py
var kernelDriver string

// The title differs at every run, as after an edit, or Go would reuse the last program.
const (
	cellImports = `import ("fmt"; "github.com/tnkit/tnkit/display"; "github.com/tnkit/tnkit/generators"; "github.com/tnkit/tnkit/tnkit")`
	cellBody    = `%%%%
network := tnkit.Must(generators.PeriodicER(generators.PeriodicEROptions{Seed: 1}))
pod := tnkit.Must(tnkit.POD(network, tnkit.PODOptions{}))
display.Show(pod.Orbit().Title("Run %d of %d"))
fmt.Println(pod.Eigenvalues[0])`
)

func kernelSetup() (*lab.Setup, error) {
	home, err := lab.Open(os.Stderr)
	if err != nil {
		return nil, err
	}
	return home.Prepare(context.Background(), lab.Needs{Jupyter: true})
}

// warmCell starts a kernel, which ends with this process, and returns the work of running a cell on it.
func warmCell(dir string, plain bool) (func() (answer, error), error) {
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
		if err := errors.Join(os.Setenv("JUPYTER_DATA_DIR", dir),
			os.Setenv("PATH", filepath.Dir(setup.Goimports)+string(filepath.ListSeparator)+os.Getenv("PATH"))); err != nil {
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
	work := func() (answer, error) {
		runs++
		var eigenvalue float64
		err := json.NewEncoder(cells).Encode(cellImports + "\n" + fmt.Sprintf(cellBody, runs, os.Getpid()))
		if err == nil {
			_, err = fmt.Fscanln(replies, &eigenvalue)
		}
		return answer{"eigenvalue": {eigenvalue}}, err
	}
	_, err = work()
	return work, err
}
