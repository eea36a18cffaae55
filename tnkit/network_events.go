package tnkit

import (
	"sync"

	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Events returns the network's log, whose nodes have the network's numbers. For a
// loaded edge list it has the rows' own times, also after the network was cut down
// to some nodes or some time, coarsened, symmetrised or made binary. For any other
// network it has a row for each link of each snapshot, at the snapshot's start.
func (n *Network) Events() (*events.Log, error) {
	if n.log == nil {
		return events.Of(n.Network)
	}
	return n.log()
}

// part returns the view of a network that is made of n's rows: those among its
// nodes and in its time. Its log is made when it is first asked for.
func (n *Network) part(net *temporal.Network, err error) (*Network, error) {
	if err != nil {
		return nil, err
	}
	return n.derived(net, func(log *events.Log) *events.Log { return log }), nil
}

// derived is [Network.part] for a network whose rows are changed as well.
func (n *Network) derived(net *temporal.Network, change func(*events.Log) *events.Log) *Network {
	view, whole := View(net), n.log
	if whole != nil {
		view.log = sync.OnceValues(func() (*events.Log, error) {
			log, err := whole()
			if err != nil {
				return nil, err
			}
			return change(log).Within(net), nil
		})
	}
	return view
}
