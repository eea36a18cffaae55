//go:build ignore

package dispatcher

import (
	"errors"
	"os"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/internal/kernel"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
	tnkit "github.com/tnkit/tnkit/internal/lab/kernel"
)

var (
	queue tnkit.Queue
	// mailboxLock keeps the news of a waiting cell from being lost while the mailbox is emptied.
	mailboxLock sync.Mutex
)

// A mailbox that cannot be written only keeps a live figure from its controls, which then says so.
func mailbox() cellenv.Mailbox { return cellenv.Mailbox(os.Getenv(cellenv.MailboxEnv)) }

func contentOf(msg kernel.Message) map[string]any {
	content, _ := msg.ComposedMsg().Content.(map[string]any)
	return content
}

// receive sees every request as it arrives, even while a cell runs, and reports whether it has dealt with it.
func receive(msg kernel.Message) (handled bool) {
	mailboxLock.Lock()
	defer mailboxLock.Unlock()
	switch msg.ComposedMsg().Header.MsgType {
	case "execute_request":
		if queue.Arrive() {
			_ = mailbox().Open(cellenv.Followed)
		}
	case "interrupt_request":
		msg.Kernel().Interrupted.Store(true)
	case "comm_msg":
		if contentOf(msg)["comm_id"] == "tnkit" {
			deliver(msg)
			return true
		}
	}
	return false
}

// deliver passes the state of a live figure's controls to the cell, and tells
// the browser whether the cell still listens. The browser may ask for the answer
// to be held back: that is its clock, since a hidden tab's timers almost stop.
func deliver(msg kernel.Message) {
	data, _ := contentOf(msg)["data"].(map[string]any)
	address, _ := data["address"].(string)
	state, _ := data["state"].(string)
	hold, _ := data["hold"].(float64)
	open := mailbox().Deliver(address, state)
	time.AfterFunc(time.Duration(hold)*time.Millisecond, func() {
		answer := map[string]any{"comm_id": "tnkit", "data": map[string]any{"open": open, "held": hold > 0}}
		_ = msg.Reply("comm_msg", answer) // a browser that hears nothing connects again
	})
}

// beginCell aborts a cell that waited behind a failed one, as IPython does.
func beginCell(msg kernel.Message) (aborted bool, err error) {
	mailboxLock.Lock()
	defer mailboxLock.Unlock()
	turn := queue.Begin()
	if turn.Aborted {
		queue.End(false)
		return true, msg.Reply("execute_reply", map[string]any{"status": "aborted"})
	}
	_ = mailbox().Empty()
	if turn.Waited {
		_ = mailbox().Open(cellenv.Waited)
	}
	if turn.Followed {
		_ = mailbox().Open(cellenv.Followed)
	}
	return false, nil
}

// endCell returns the cell's error as the user should see it.
func endCell(msg kernel.Message, err error) error {
	mailboxLock.Lock()
	_ = mailbox().Empty()
	mailboxLock.Unlock()

	// A live figure takes an interrupt for Stop and ends well, but the cells behind it must not run.
	interrupted := msg.Kernel().Interrupted.Load()
	request := contentOf(msg)
	stops := request["stop_on_error"] != false && request["silent"] != true
	queue.End(stops && (err != nil || interrupted))
	if interrupted && err != nil {
		return errors.New("the cell was interrupted")
	}
	return err
}
