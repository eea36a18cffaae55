// Package keep carries slow values from one cell to the next. Every cell is a
// new program, and the kernel rewrites its variables to be evaluated here.
//
// A value that took over a second is copied to a file. A later cell reads the
// copy if everything that the value was made from is unchanged: the
// declarations and compiled packages, the values of the variables that it uses,
// the files and folders that it looked at, the environment, the working folder
// and the program's arguments. A value that cannot be copied faithfully, or
// whose evaluation changes any of those, is computed again.
package keep

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
)

// Tests replace these.
var (
	slow             = time.Second
	stderr io.Writer = os.Stderr
)

// Variable describes one declaration, which may have several names.
type Variable struct {
	Name string
	// Recipe is a digest of the declaration, of those that it uses, and of their packages.
	Recipe string
	// Own says that the running cell declares it. It is then always computed.
	Own bool
	// Hidden names a package through which it may read what no file shows, such as os/exec.
	Hidden string
	// Chance says that it, or what it uses, draws unseeded random numbers or reads the clock.
	Chance bool
	// Results point to its values, and Uses to the variables that it uses, however indirectly.
	Results, Uses []any
	// Sources are the names of the declarations of Uses.
	Sources []string
	// Watch makes package os report to a watcher. It can be called only once.
	Watch func(FileWatcher)
}

// Evaluate fills the variable's results, from an earlier cell or by calling compute.
func Evaluate(v Variable, compute func()) {
	dir := os.Getenv(cellenv.KeptEnv)
	if dir == "" {
		compute()
		return
	}
	file := filepath.Join(dir, fmt.Sprintf("%x", xxh3.HashString(v.Name)))
	contents, opaque := v.usedContents()
	surroundings := v.surroundings()
	key := fmt.Sprint(v.Recipe, contents, surroundings)
	if !v.Own && v.restore(file, key) == nil {
		return
	}
	_ = os.Remove(file) // there is usually none

	inputsBefore, start := len(atomicfile.Inputs()), time.Now()
	seen := watcher.during(v.Watch, compute)
	took := time.Since(start)
	record := header{key: key, files: seen, inputs: atomicfile.Inputs()[inputsBefore:]}
	v.noteInputs(record)
	if took < slow || v.Name == "_" || v.failed() {
		return
	}
	for _, source := range v.Sources {
		record.files.adopt(inputStamps[source])
	}
	if opaque {
		// A function such as a Lazy may hold what it read while another variable was evaluated.
		record.files, record.inputs = watcher.sinceStart(), atomicfile.Inputs()
	}
	var err error
	switch changed := record.files.firstChanged(); {
	case v.Hidden != "":
		err = fmt.Errorf("what it reads through package %s cannot be watched", v.Hidden)
	case opaque && v.Chance:
		err = errors.New("it uses a function that may hold random numbers or the time")
	case v.surroundings() != surroundings:
		err = errors.New("it changes another variable or the environment")
	case changed != "":
		err = fmt.Errorf("%s changed while it was computed", changed)
	default:
		err = v.save(file, record, took)
	}
	if err != nil && v.Own {
		fmt.Fprintf(stderr, "tnkit: %s is computed again in each cell that uses it, because %v.\n", v.Name, err)
	}
}

// inputStamps holds the data files that each declaration loaded. They count for
// the values that use it too, because a network may read more of its file later,
// such as the rows' own times, and then serves that to all its users.
var inputStamps = map[string]stamps{}

func (v Variable) noteInputs(h header) {
	inputStamps[v.Name] = stamps{}
	for l, stamp := range h.files {
		if slices.Contains(h.inputs, filepath.Clean(l.path)) {
			inputStamps[v.Name][l] = stamp
		}
	}
}

// failed reports whether a result is an error. The next cell should then try again.
func (v Variable) failed() bool {
	return slices.ContainsFunc(v.Results, func(result any) bool {
		err, isError := result.(*error)
		return isError && *err != nil
	})
}

// firstDigests holds a digest of each variable from before anything used it.
// Afterwards a network may differ by what it has cached inside itself.
var firstDigests = map[any]digest{}

// usedContents returns a digest of the variables that v uses, and whether some
// part of them, such as a closure, could not be looked into.
func (v Variable) usedContents() (sum uint64, opaque bool) {
	for _, variable := range v.Uses {
		d, known := firstDigests[variable]
		if !known {
			d = digestOf(variable, true)
			firstDigests[variable] = d
		}
		sum, opaque = mix(sum, d.sum), opaque || d.opaque
	}
	return sum, opaque
}

// surroundings returns a digest of what an evaluation depends on and could also change.
func (v Variable) surroundings() uint64 {
	folder, _ := os.Getwd()
	// GoNB's pipes have new names in every cell.
	environment := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, pipeEnv) })
	slices.Sort(environment)
	sum := xxh3.HashString(fmt.Sprintf("%q %q %q", folder, environment, os.Args[1:]))
	for _, variable := range v.Uses {
		sum = mix(sum, digestOf(variable, false).sum)
	}
	return sum
}

// A header precedes the value in its file, and says when the value holds.
type header struct {
	key    string
	files  stamps
	inputs []string // the files that must not be overwritten
}

func (h *header) fields() []any { return []any{&h.key, &h.files, &h.inputs} }

// save writes the results, and gives up if that takes longer than computing them did.
func (v Variable) save(file string, h header, took time.Duration) error {
	out, err := os.Create(file + ".part")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(out.Name()) }() // it is gone after the rename
	deadline := time.Now().Add(max(took, time.Second))
	err = cmp.Or(write(out, h.fields(), deadline), write(out, v.Results, deadline), out.Close())
	if err != nil {
		return err
	}
	return os.Rename(out.Name(), file)
}

var errStale = errors.New("the value is stale")

func (v Variable) restore(file, key string) error {
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }() // it was only read
	var h header
	r := newReader(in)
	if err := r.read(h.fields()); err != nil {
		return err
	}
	if h.key != key || h.files.firstChanged() != "" {
		return errStale
	}
	if err := r.read(v.Results); err != nil {
		for _, result := range v.Results {
			reflect.ValueOf(result).Elem().SetZero()
		}
		return err
	}
	watcher.all.adopt(h.files)
	v.noteInputs(h)
	atomicfile.Protect(h.inputs...)
	return nil
}
