// Package cellenv is what a cell and "tnkit run" tell each other: whether
// anyone is watching, and whether a failure only means that data is out of reach.
package cellenv

import (
	"errors"
	"os"
)

// HeadlessEnv names the environment variable that "tnkit run" sets for its cells.
const HeadlessEnv = "TNKIT_HEADLESS"

// Headless reports whether the cell runs without a browser, so that it must
// not wait for a widget.
func Headless() bool { return os.Getenv(HeadlessEnv) != "" }

// ErrUnavailable is wrapped by errors about a data set that cannot be had.
var ErrUnavailable = errors.New("the data set is not available")

// SkipStatus is the exit status of a cell that stopped for [ErrUnavailable].
// "tnkit run" reports its notebook as skipped, with the cell's last sentence.
const SkipStatus = 75

// ExitStatus returns the exit status for a cell that ends with err.
func ExitStatus(err error) int {
	if errors.Is(err, ErrUnavailable) {
		return SkipStatus
	}
	return 1
}
