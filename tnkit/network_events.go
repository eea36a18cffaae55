package tnkit

import (
	"context"
	"errors"
	"sync"

	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Events returns the network's log, whose nodes have the network's numbers. For a
// loaded edge list it has the rows' own times, also after the network was cut down
// to some nodes or some time, grouped, coarsened, symmetrised or made binary.
// [Network.Sqrt] and [Network.Log] change sums of rows, and leave the rows as they
// are. For any other network the log has a row for each link of each snapshot, at
// the snapshot's start.
func (n *Network) Events() (*events.Log, error) {
	if n.log == nil {
		return events.Of(n.Network)
	}
	return n.log.events()
}

// FromEvents bins a log that was built in Go, as [events.Log.Bin] does. The
// network's [Network.Events] are that log.
func FromEvents(log *events.Log, bin string) (*Network, error) {
	if log == nil {
		return nil, errors.New("there is no log to bin")
	}
	net, err := log.Bin(bin)
	if err != nil {
		return nil, err
	}
	return &Network{Network: net, log: &lineage{log: log}}, nil
}

// lineage says how a network's log is made, when it is first asked for: from a
// record, or from the log of a parent. It holds no function, so that a notebook
// can keep it between cells.
type lineage struct {
	record *netio.Record

	parent *lineage
	// The parent's rows are changed as the step says, and then cut to net.
	step step
	net  *temporal.Network

	mutex sync.Mutex
	log   *events.Log
}

// step is what a transform does to rows, beyond leaving some out.
type step struct {
	binary bool
	// groupOf, unless nil, has the new node of each old one.
	groupOf []int
}

func (l *lineage) events() (log *events.Log, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.log != nil {
		return l.log, nil
	}
	if l.record != nil {
		l.log, err = l.record.Events(context.Background())
		return l.log, err
	}
	if log, err = l.parent.events(); err != nil {
		return nil, err
	}
	if l.step.binary {
		log = log.Binary()
	}
	if l.step.groupOf != nil {
		if log, err = log.Group(l.net.Labels(), l.step.groupOf); err != nil {
			return nil, err
		}
	}
	l.log = log.Within(l.net)
	return l.log, nil
}

// part returns the view of a network that is made of n's rows: those among its
// nodes and in its time.
func (n *Network) part(net *temporal.Network, err error) (*Network, error) {
	if err != nil {
		return nil, err
	}
	return n.derived(net, step{}), nil
}

// derived is [Network.part] for a network whose rows are changed as well.
func (n *Network) derived(net *temporal.Network, s step) *Network {
	view := View(net)
	if n.log != nil {
		view.log = &lineage{parent: n.log, step: s, net: net}
	}
	return view
}
