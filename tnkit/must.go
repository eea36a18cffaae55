package tnkit

import (
	"fmt"
	"os"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
)

// Must returns value. If err is not nil, it ends the cell or program with the
// error's sentence and no stack trace.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check is [Must] for calls that return only an error, such as Save.
func Check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "tnkit:", err)
		os.Exit(cellenv.ExitStatus(err))
	}
}
