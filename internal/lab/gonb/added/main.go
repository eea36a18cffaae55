//go:build ignore

package main

import (
	"fmt"
	"os"

	tnkit "github.com/tnkit/tnkit/internal/lab/kernel"
)

func init() { tnkit.Installed.DeclareFlags() }

// startInstallation ends the kernel, with the remedy, if a part of the set-up is gone.
// Otherwise it ties the kernel to its server.
func startInstallation() {
	if err := tnkit.Installed.Start(); err != nil {
		fmt.Fprintln(os.Stderr, "tnkit:", err)
		os.Exit(1)
	}
	tnkit.EndWithServer()
}
