// Package limit refuses allocations that would not fit in memory.
package limit

import (
	"errors"
	"fmt"
	"os"
	"strconv"
)

// ErrTooLarge is wrapped by every refusal.
var ErrTooLarge = errors.New("too large")

const (
	variable  = "TNKIT_MEMORY_GB"
	defaultGB = 4
)

// Memory returns an error if what needs more bytes than one result may take:
// 4 GB, or the number of gigabytes in TNKIT_MEMORY_GB. The size is a float so
// that products of dimensions cannot overflow. The remedy is an instruction,
// such as "use wider bins".
func Memory(bytes float64, what, remedy string) error {
	gb := float64(defaultGB)
	if text := os.Getenv(variable); text != "" {
		var err error
		if gb, err = strconv.ParseFloat(text, 64); err != nil || !(gb > 0) {
			return fmt.Errorf("%s is %q; it must be a positive number of gigabytes", variable, text)
		}
	}
	if bytes <= gb*1e9 {
		return nil
	}
	return fmt.Errorf("%w: %s would take %.3g GB and the limit is %g GB; %s, or raise %s",
		ErrTooLarge, what, bytes/1e9, gb, remedy, variable)
}
