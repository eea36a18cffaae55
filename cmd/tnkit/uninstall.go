package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/internal/lab"
)

func init() { commands = append(commands, newUninstallCommand) }

func newUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "uninstall",
		GroupID: notebookGroup,
		Short:   "Remove everything that set-up made",
		Long: `Remove everything that set-up made: the kernel, its tools and the private JupyterLab.

Notebooks, data, the cache of loaded files and this program stay, and so do the
caches that Go and pip share with your other projects.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := lab.Open(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			removed, err := home.Uninstall()
			for _, dir := range removed {
				fmt.Fprintln(cmd.OutOrStdout(), "removed", dir)
			}
			if len(removed) == 0 && err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), "Nothing is set up in", home.Dir)
			}
			return err
		},
	}
}
