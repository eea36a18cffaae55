package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/internal/lab"
)

func init() { commands = append(commands, newLabCommand) }

func newLabCommand() *cobra.Command {
	var opts lab.ServeOptions
	cmd := &cobra.Command{
		Use:     "lab [DIR]",
		GroupID: notebookGroup,
		Short:   "Set everything up once, then open JupyterLab on the tutorials",
		Long: `Set everything up once, then open JupyterLab on the tutorials.

The first start downloads and builds for a few minutes; later ones need no network.
Tutorials that DIR lacks are copied there, and no file is overwritten. Without DIR,
the folder is the clone's notebooks or, outside a clone, ~/tnkit-notebooks.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := lab.Workspace(append(args, "")[0])
			if err != nil {
				return err
			}
			if len(args) == 0 {
				opts.Open = lab.FirstTutorial(dir)
			}
			return withSetup(cmd, lab.Needs{Jupyter: true, Editing: true}, func(_ context.Context, setup *lab.Setup) error {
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
