// Package limit keeps a program within the memory that it may use: it refuses
// work that would not fit, and has the garbage collector observe the same bound.
package limit

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// ErrTooLarge is wrapped by every refusal.
var ErrTooLarge = errors.New("too large")

const (
	variable = "TNKIT_MEMORY_GB"
	// defaultShare of the available memory is the limit. A process may pass its
	// limit by a fifth, and of Binder's 2 GB that leaves 0.4 GB for Jupyter.
	defaultShare = 2.0 / 3
	// assumedBytes stands for the available memory where the system names none.
	assumedBytes = 6e9
	// negligibleShare of the limit is granted without a look at what is held,
	// which keeps the check cheap for small work.
	negligibleShare = 0.01
)

// Memory returns an error if allocating so many more bytes, beside what the
// program holds, would pass the limit. That is the number of gigabytes in
// TNKIT_MEMORY_GB, or else two thirds of the memory that is available.
//
// The size is a float so that products of dimensions cannot overflow. The remedy
// is an instruction, such as "use wider bins".
func Memory(bytes float64, what, remedy string) error {
	most, err := Bytes()
	if err != nil || bytes <= negligibleShare*most || bytes+held() <= most {
		return err
	}
	if bytes <= most {
		runtime.GC() // what seemed to be held may be garbage
		if bytes += held(); bytes <= most {
			return nil
		}
		what += ", with what is in memory already,"
	}
	return refusal(bytes, most, what, remedy)
}

// Total is [Memory] for a running total, part of which has been allocated.
func Total(bytes float64, what, remedy string) error {
	most, err := Bytes()
	if err != nil || bytes <= most {
		return err
	}
	return refusal(bytes, most, what, remedy)
}

func refusal(bytes, most float64, what, remedy string) error {
	return fmt.Errorf("%w: %s would take %.3g GB and the limit is %.3g GB; %s, or raise %s",
		ErrTooLarge, what, bytes/1e9, most/1e9, remedy, variable)
}

// Bytes returns the limit. Unless the program has a bound of its own for the
// garbage collector, such as GOMEMLIMIT, it also makes the limit that bound.
func Bytes() (float64, error) {
	text := os.Getenv(variable)
	current.Lock()
	defer current.Unlock()
	if current.bytes > 0 && text == current.text {
		return current.bytes, nil
	}
	gb, err := strconv.ParseFloat(text, 64)
	if text == "" {
		gb = defaultShare * available() / 1e9
	} else if err != nil || !(gb > 0) {
		return 0, fmt.Errorf("%s is %q; it must be a positive number of gigabytes", variable, text)
	}
	if bound := debug.SetMemoryLimit(-1); bound == math.MaxInt64 || bound == current.bound {
		current.bound = int64(min(max(gb*1e9, leastBound), math.MaxInt64/2))
		debug.SetMemoryLimit(current.bound)
	}
	current.text, current.bytes = text, gb*1e9
	return current.bytes, nil
}

// leastBound is what the Go runtime needs to run without collecting all the time.
const leastBound = 64e6

// current is the limit as it was last worked out.
var current struct {
	sync.Mutex
	text  string // of the variable
	bytes float64
	bound int64 // that was given to the garbage collector
}

// available returns the least of the machine's memory, that of the process's
// control group, and what JupyterHub or Slurm says that it has granted.
func available() float64 {
	least := math.Inf(1)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := source(); err == nil && bytes > 0 {
			least = min(least, float64(bytes))
		}
	}
	for name, unit := range map[string]float64{"MEM_LIMIT": 1, "SLURM_MEM_PER_NODE": 1 << 20} {
		if amount, err := strconv.ParseFloat(os.Getenv(name), 64); err == nil && amount > 0 {
			least = min(least, amount*unit)
		}
	}
	if math.IsInf(least, 1) {
		return assumedBytes
	}
	return least
}

// held returns the bytes of the objects on the heap, dead ones included.
func held() float64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}
