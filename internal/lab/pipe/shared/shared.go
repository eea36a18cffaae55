// Package shared makes package pipe send through gonbui, so that a program can use both.
package shared

import (
	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/tnkit/tnkit/internal/lab/pipe"
)

func init() {
	pipe.Send = func(data *protocol.DisplayData) {
		gonbui.SendData(data)
		gonbui.Sync()
	}
}
