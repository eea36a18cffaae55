package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/internal/lab"
)

func init() { commands = append(commands, newLabCommand) }

func newLabCommand() *cobra.Command {
	var opts lab.ServeOptions
	cmd := &cobra.Command{
		Use:     "lab [DIR | NOTEBOOK]",
		GroupID: notebookGroup,
		Short:   "Set everything up once, then open JupyterLab on the tutorials",
		Long: `Set everything up once, then open JupyterLab on the tutorials.

The first start downloads and builds for a few minutes; later ones need no network.
Tutorials that DIR lacks are copied there, and no file is overwritten. Without DIR,
the folder is the clone's notebooks or, outside a clone, ~/tnkit-notebooks.
A NOTEBOOK is opened in its own folder, to which nothing is copied.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"ipynb"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, notebook, err := labPlace(args)
			if err != nil {
				return err
			}
			opts.Open = notebook
			needs := lab.Needs{Jupyter: true, Editing: true}
			return withSetup(cmd, needs, func(_ context.Context, setup *lab.Setup) error {
				if _, err := setup.Register(); err != nil {
					fmt.Fprintln(cmd.ErrOrStderr(), "tnkit: the kernel is known to this JupyterLab alone:", err)
				}
				return setup.Serve(dir, opts)
			})
		},
	}
	cmd.Flags().BoolVar(&opts.NoBrowser, "no-browser", false, "print the address and open no browser")
	cmd.Flags().IntVar(&opts.Port, "port", 0, "listen on this port (default: 8888 or the next free one)")
	return cmd
}

// labPlace returns the folder to serve, and the notebook in it to open first, if any.
func labPlace(args []string) (dir, notebook string, err error) {
	if len(args) == 0 {
		dir, err = lab.Workspace("")
		return dir, lab.FirstTutorial(dir), err
	}
	info, err := os.Stat(args[0])
	switch {
	case err == nil && !info.IsDir():
		dir, err = filepath.Abs(filepath.Dir(args[0]))
		return dir, filepath.Base(args[0]), err
	case err != nil && filepath.Ext(args[0]) == ".ipynb":
		return "", "", fmt.Errorf("there is no notebook %s; to make one, give its folder", args[0])
	}
	dir, err = lab.Workspace(args[0])
	return dir, "", err
}
