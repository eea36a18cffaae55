// Package nbrun executes notebooks without a browser, through nbclient.
package nbrun

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tnkit/tnkit/internal/lab"
	"github.com/tnkit/tnkit/internal/lab/cellenv"
)

//go:embed run.py
var script string

// Options adjusts [Run]. The zero value lets cells take any time and makes no page.
type Options struct {
	// HTML asks for the executed notebook as a web page too.
	HTML bool
	// Timeout limits each cell, unless it is zero.
	Timeout time.Duration
}

// Result is a notebook that ran to its end, or was skipped.
type Result struct {
	// Notebook is the notebook with its new outputs, and HTML its page.
	Notebook, HTML []byte
	// Skipped says why the notebook cannot run here, and is empty if it ran.
	Skipped string
}

// Run executes the notebook at path, in its folder, and leaves the file as it
// is. A cell that fails is an error.
func Run(ctx context.Context, setup *lab.Setup, path string, opts Options) (*Result, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	results, err := os.MkdirTemp("", "tnkit-run-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(results) }() // it is temporary anyway
	seconds := strconv.Itoa(int(math.Ceil(opts.Timeout.Seconds())))
	cmd, err := setup.Script(ctx, script, path, lab.KernelName, results, seconds, strconv.FormatBool(opts.HTML))
	if err != nil {
		return nil, err
	}
	cmd.Env = append(cmd.Env, cellenv.HeadlessEnv+"=1")
	log, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("the kernel or Jupyter failed (%w); \"tnkit doctor\" may say why:\n%s", err, log)
	}
	if report, err := os.ReadFile(filepath.Join(results, "stopped.json")); err == nil {
		return stopped(report)
	}
	var result Result
	if result.Notebook, err = os.ReadFile(filepath.Join(results, "executed.ipynb")); err == nil && opts.HTML {
		result.HTML, err = os.ReadFile(filepath.Join(results, "executed.html"))
	}
	return &result, err
}

// trial is a notebook of one cell that uses the library.
const trial = `{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [{"cell_type": "code", "metadata": {},
"execution_count": null, "outputs": [], "source": "%%\ndisplay.Show(display.Text(tnkit.Must(os.Getwd())))"}]}`

// Try runs one cell on the kernel, and returns what went wrong.
func Try(ctx context.Context, setup *lab.Setup) error {
	dir, err := os.MkdirTemp("", "tnkit-trial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // it is temporary anyway
	path := filepath.Join(dir, "trial.ipynb")
	if err := os.WriteFile(path, []byte(trial), 0o600); err != nil {
		return err
	}
	_, err = Run(ctx, setup, path, Options{Timeout: 5 * time.Minute})
	return err
}

// colours matches the terminal codes with which GoNB marks up its messages.
var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// stopped interprets the report of a notebook that did not reach its end.
func stopped(report []byte) (*Result, error) {
	var stop struct {
		Cell          int
		Error, Stderr string
	}
	if err := json.Unmarshal(report, &stop); err != nil {
		return nil, err
	}
	if stop.Cell == 0 {
		return nil, errors.New(stop.Error)
	}
	said := strings.TrimSpace(stop.Stderr)
	if stop.Error == "exit status "+strconv.Itoa(cellenv.SkipStatus) && said != "" {
		return &Result{Skipped: strings.TrimPrefix(said, "tnkit: ")}, nil
	}
	if stop.Error == "exit status 1" && said != "" { // the cell has said why
		stop.Error = ""
	}
	return nil, fmt.Errorf("code cell %d failed:\n%s", stop.Cell,
		strings.TrimSpace(colours.ReplaceAllString(said+"\n"+stop.Error, "")))
}
