package atomicfile

import (
	"fmt"
	"os"
)

// kernelEnv is set by GoNB for the program of every cell.
const kernelEnv = "GONB_PIPE"

// Saved returns the outcome of a public Save. Cells seldom look at it, so in a
// cell an error ends the program, which fails the cell.
func Saved(err error) error {
	if err != nil && os.Getenv(kernelEnv) != "" {
		fmt.Fprintln(os.Stderr, "tnkit:", err)
		os.Exit(1)
	}
	return err
}
