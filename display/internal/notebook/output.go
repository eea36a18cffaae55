// Package notebook carries outputs from a cell to the front end, and messages
// from the front end back.
package notebook

import (
	"crypto/rand"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/tnkit/tnkit/internal/lab/pipe"
)

// Output is one thing below a cell, in the forms from which a viewer picks.
type Output struct {
	HTML, Text string
	// PNG is for viewers that show no HTML.
	PNG []byte
	// Slot names an output that is redrawn in place, and appears where it is first
	// filled. An Output with nothing else empties it: Jupyter cannot remove one.
	Slot string
}

// NewSlot returns a name that no other output has, fit to be an element's id.
func NewSlot() string { return "tnkit-" + rand.Text() }

// Active reports whether this program is a cell.
func Active() bool { return pipe.Active() }

// Publish returns when the kernel has the output.
func Publish(output Output) {
	data := map[protocol.MIMEType]any{}
	if output.HTML != "" {
		data[protocol.MIMETextHTML] = output.HTML
	}
	if output.Text != "" {
		data[protocol.MIMETextPlain] = output.Text
	}
	if output.PNG != nil {
		data[protocol.MIMEImagePNG] = output.PNG
	}
	pipe.Send(&protocol.DisplayData{Data: data, DisplayID: output.Slot})
}
