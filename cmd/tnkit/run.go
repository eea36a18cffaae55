package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/internal/lab"
	"github.com/tnkit/tnkit/internal/lab/nbrun"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
)

func init() { commands = append(commands, newRunCommand) }

func newRunCommand() *cobra.Command {
	var (
		opts    nbrun.Options
		inPlace bool
	)
	cmd := &cobra.Command{
		Use:     "run NOTEBOOK...",
		GroupID: notebookGroup,
		Short:   "Execute notebooks without a browser",
		Long: `Execute notebooks without a browser, each in its own folder.

A cell that fails makes the command fail, after the other notebooks have run.
A notebook whose data set cannot be had is reported as skipped. Nothing is
written unless a flag asks for it, and then only for notebooks that ran to their end.
--html replaces a page only if an earlier "tnkit run --html" wrote it.`,
		Example:           "  tnkit run --html notebooks/01-*.ipynb",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"ipynb"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			for _, path := range paths {
				if info, err := os.Stat(path); err != nil || info.IsDir() {
					return fmt.Errorf("there is no notebook %s", path)
				}
			}
			return withSetup(cmd, lab.Needs{Jupyter: true}, func(ctx context.Context, setup *lab.Setup) error {
				var failures []error
				for _, path := range paths {
					start := time.Now()
					skipped, err := runNotebook(ctx, setup, path, opts, inPlace)
					switch out := cmd.OutOrStdout(); {
					case ctx.Err() != nil:
						return errors.Join(append(failures, errors.New(path+" was interrupted"))...)
					case err != nil:
						fmt.Fprintf(out, "FAILED   %s\n", path)
						failures = append(failures, fmt.Errorf("%s: %w", path, err))
					case skipped != "":
						fmt.Fprintf(out, "skipped  %s: %s\n", path, skipped)
					default:
						fmt.Fprintf(out, "ok       %s (%.1f s)\n", path, time.Since(start).Seconds())
					}
				}
				return errors.Join(failures...)
			})
		},
	}
	cmd.Flags().BoolVar(&inPlace, "in-place", false, "store the new outputs in the notebook")
	cmd.Flags().BoolVar(&opts.HTML, "html", false, "write the executed notebook as NAME.html beside it")
	cmd.Flags().DurationVar(&opts.Timeout, "timeout", 0,
		"fail a cell that runs longer than this, such as 10m (default: no limit)")
	return cmd
}

// runNotebook executes one notebook and writes what was asked for.
func runNotebook(
	ctx context.Context, setup *lab.Setup, path string, opts nbrun.Options, inPlace bool,
) (skipped string, err error) {
	before, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	page := strings.TrimSuffix(path, ".ipynb") + ".html"
	if opts.HTML {
		if err := nbrun.CheckPage(page); err != nil { // before any time is spent
			return "", err
		}
	}
	result, err := nbrun.Run(ctx, setup, path, opts)
	if err != nil {
		return "", err
	}
	if result.Skipped != "" {
		return result.Skipped, nil
	}
	if opts.HTML {
		if err := nbrun.WritePage(page, result.HTML); err != nil {
			return "", err
		}
	}
	if !inPlace {
		return "", nil
	}
	if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, before) {
		return "", errors.New("it was changed while it ran, so its new outputs were not stored")
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", err
	}
	return "", atomicfile.WriteBytes(path, result.Notebook)
}
