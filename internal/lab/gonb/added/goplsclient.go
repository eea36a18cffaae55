//go:build ignore

package goplsclient

import (
	"time"

	lsp "go.lsp.dev/protocol"

	tnkit "github.com/tnkit/tnkit/internal/lab/kernel"
)

var installed = &tnkit.Installed

const (
	// connectInterval is the time between attempts to reach a gopls that is starting.
	connectInterval = 25 * time.Millisecond
	// orphanTimeout ends a gopls whose kernel was killed.
	orphanTimeout = "-listen.timeout=30s"
	// memoryGoal restrains gopls while it reads the library for the first time. It then
	// needs 700 MB, so a lower goal only makes it slow.
	memoryGoal = "GOMEMLIMIT=900MiB"
)

// wholeText returns a change without its empty range, which gopls would take for an insertion at the top.
func wholeText(change *lsp.DidChangeTextDocumentParams) any {
	return map[string]any{
		"textDocument":   change.TextDocument,
		"contentChanges": []any{map[string]string{"text": change.ContentChanges[0].Text}},
	}
}

// End stops gopls and waits until its socket is gone, so that another can take its place.
func (c *Client) End() {
	c.Shutdown()
	if c.goplsExec != nil {
		<-c.stop
		c.mu.Lock() // the goroutine that closed c.stop holds this until it has cleaned up
		defer c.mu.Unlock()
	}
}
