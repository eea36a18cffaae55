// Package pipe sends a cell's outputs to the kernel in GoNB's protocol. It does
// without GoNB's client, gonbui, which takes a fifth of the time of linking a cell.
package pipe

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"os"
	"sync"

	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// Send returns when the kernel has the output, because what is still in the pipe
// when a cell's program ends is lost. The pipe takes only one writer, so in a
// program that may hold gonbui, package shared replaces this function.
var Send = func(data *protocol.DisplayData) {
	if err := kernel.send(data); err != nil {
		fmt.Fprintln(os.Stderr, "tnkit: the kernel did not take an output:", err)
	}
}

// Active reports whether this program is a cell.
func Active() bool { return os.Getenv(protocol.GONB_PIPE_ENV) != "" }

type connection struct {
	mu       sync.Mutex
	requests *gob.Encoder
	answers  *gob.Decoder
}

var kernel connection

func (c *connection) send(data *protocol.DisplayData) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.requests == nil {
		out, err := os.OpenFile(os.Getenv(protocol.GONB_PIPE_ENV), os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		in, err := os.Open(os.Getenv(protocol.GONB_PIPE_BACK_ENV))
		if err != nil {
			return err
		}
		c.requests, c.answers = gob.NewEncoder(out), gob.NewDecoder(in)
	}
	receipt := &protocol.DisplayData{Data: map[protocol.MIMEType]any{
		protocol.MIMECommValue: protocol.CommValue{Address: protocol.GonbuiSyncAddress, Value: 0},
	}}
	if err := cmp.Or(c.requests.Encode(data), c.requests.Encode(receipt)); err != nil {
		return err
	}
	return c.answers.Decode(new(protocol.CommValue))
}
