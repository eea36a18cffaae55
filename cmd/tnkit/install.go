package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/internal/lab"
)

func init() {
	commands = append(commands, newInstallCommand)
	cobra.OnInitialize(lab.OfferECharts)
}

func newInstallCommand() *cobra.Command {
	var jupyter bool
	cmd := &cobra.Command{
		Use:     "install",
		GroupID: notebookGroup,
		Short:   "Register the kernel for a Jupyter of your own, JupyterHub or VS Code",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			needs := lab.Needs{Jupyter: jupyter, Editing: true}
			return withSetup(cmd, needs, func(_ context.Context, setup *lab.Setup) error {
				dir, err := setup.Register()
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "The kernel \"Go (tnkit)\" is registered in %s.\n", dir)
					fmt.Fprintf(cmd.OutOrStdout(), "Its cells import tnkit from %s.\n", setup.Library)
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&jupyter, "jupyter", false, "set up JupyterLab too, so that \"tnkit lab\" later starts offline")
	return cmd
}

// withSetup makes what is missing of the set-up and calls use. An interrupt
// ends the context, so that the programs started under it stop in good order.
func withSetup(cmd *cobra.Command, needs lab.Needs, use func(context.Context, *lab.Setup) error) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	home, err := lab.Open(cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	if needs.Command, err = os.Executable(); err != nil {
		return err
	}
	setup, err := home.Prepare(ctx, needs)
	if ctx.Err() != nil {
		return errors.New("set-up was interrupted; the next start finishes it")
	}
	if err != nil {
		return err
	}
	return use(ctx, setup)
}
