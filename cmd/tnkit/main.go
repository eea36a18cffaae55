// Command tnkit launches JupyterLab with the Go kernel, runs notebooks, and
// analyses temporal networks from the shell. Run "tnkit help" for its commands.
package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// The groups under which the help lists the commands.
const (
	notebookGroup = "notebook"
	analysisGroup = "analysis"
)

// commands holds a constructor for every subcommand. Each file adds its own.
var commands []func() *cobra.Command

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "tnkit",
		Short:         "Temporal-network analysis in Go, for JupyterLab and the shell",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddGroup(
		&cobra.Group{ID: notebookGroup, Title: "Notebooks:"},
		&cobra.Group{ID: analysisGroup, Title: "Analyses:"},
	)
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

// delayFirstCollection has the garbage collector first run at a heap of 64 MB, and not
// at 4 MB. That saves a twentieth of the time of a short analysis.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const percent = 1600 // of the 4 MB
	usual := debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*int), func(usual int) { debug.SetGCPercent(usual) }, usual)
}

func main() {
	delayFirstCollection()
	if err := newRoot().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "tnkit:", err)
		os.Exit(1)
	}
}
