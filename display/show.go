package display

import (
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"

	"github.com/tnkit/tnkit/display/internal/notebook"
)

// The ways out of the program, which tests replace.
var (
	stdout, stderr io.Writer = os.Stdout, os.Stderr
	exit                     = os.Exit
	inNotebook               = notebook.Active
	publish                  = notebook.Publish
)

// Show shows each item below the cell, and returns when the notebook has it.
// It takes whatever [From] does. A figure that could not be made fails the cell
// with its error, after the other items are shown.
//
// Outside a notebook it prints cards and tables as text, saves pictures in a
// temporary HTML file and says where.
func Show(items ...any) {
	failed := false
	for _, item := range items {
		f := From(item)
		if reflect.ValueOf(item).Kind() == reflect.Func && f.err == nil {
			f = Failure(fmt.Errorf("a %T cannot be shown; call it, as in Show(network()), to show its result", item))
		}
		switch {
		case f.err != nil:
			fmt.Fprintln(stderr, "tnkit:", f.err)
			failed = true
		case f.body == nil:
		case inNotebook():
			publish(f.bundle())
		default:
			f.print()
		}
	}
	if failed && inNotebook() {
		exit(1)
	}
}

// previewBytes is the size to which an output's PNG is held, to keep notebooks small.
const previewBytes = 120_000

// bundle returns the figure in the forms from which a viewer picks.
func (f Figure) bundle() notebook.Output {
	out := f.output()
	data := notebook.Output{HTML: out.String(), Text: f.String()}
	if f.holds(isPicture) {
		if _, composed := f.body.(markup); composed {
			out.last = f.record()
		}
		data.PNG = out.last.Preview(1, previewBytes)
	}
	return data
}

// print is Show outside a notebook.
func (f Figure) print() {
	fmt.Fprintln(stdout, f)
	if !f.holds(isPicture) {
		return
	}
	file, err := os.CreateTemp("", "tnkit-*.html")
	if err == nil {
		_, err = file.WriteString(f.document()) // Save would link every format into every cell
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		fmt.Fprintln(stderr, "tnkit: this is not a notebook, and the figure could not be saved instead:", err)
		return
	}
	fmt.Fprintln(stderr, "tnkit: this is not a notebook, so the figure is saved in", file.Name())
}

// slot is a notebook output that is redrawn in place. It appears where it is first filled.
type slot string

func newSlot() slot { return slot(notebook.NewSlot()) }

func (s slot) show(f Figure) {
	if f.err != nil {
		f = Text(f.String())
	}
	s.send(f.bundle())
}

func (s slot) send(output notebook.Output) {
	output.Slot = string(s)
	publish(output)
}

// clear leaves an output with nothing in it: Jupyter cannot remove one.
func (s slot) clear() { s.send(notebook.Output{}) }
