package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tnkit/tnkit/internal/lab"
)

func init() { commands = append(commands, newVersionCommand) }

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the versions of tnkit and of what it sets up",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { fmt.Fprint(cmd.OutOrStdout(), lab.Versions()) },
	}
}
