package spread

import (
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/buckets"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/events"
)

// An exposure is an event in one direction, with all the rows that repeat it.
type exposure struct {
	from, to int32
	// It is open from first to last, and latest is the greatest last of its sender's
	// exposures so far.
	first, last, latest float64
	chance              float64
}

// network holds each node's exposures in order of their start.
type network struct {
	log       *events.Log
	origin    events.Time
	exposures []exposure
	start     []int32 // node u has exposures[start[u]:start[u+1]]
	senders   []int32
}

// bytesPerExposure counts an exposure twice, as it is collected and then sorted.
const bytesPerExposure = 84

func newNetwork(log *events.Log, o Options) (*network, error) {
	count := log.Len()
	if !log.Directed() {
		count *= 2
	}
	if err := limit.Memory(bytesPerExposure*float64(count), "the outbreaks", "choose a shorter window"); err != nil {
		return nil, err
	}
	n := &network{log: log, origin: log.At(0).Start}
	all := make([]exposure, 0, count)
	for i := 0; i < log.Len(); {
		e, trials := log.At(i), 0.0
		for first := i; i < log.Len() && (i == first || log.Repeats(i)); i++ {
			if weight := log.At(i).Weight; !o.ByWeight {
				trials++
			} else if trials += weight; weight < 0 {
				return nil, fmt.Errorf("the row from %q to %q at %s has weight %g, so transmission cannot go by weight",
					log.Label(int(e.From)), log.Label(int(e.To)), log.Clock().Format(e.Start), weight)
			}
		}
		if e.From == e.To {
			continue
		}
		x := exposure{from: e.From, to: e.To, first: float64(e.Start - n.origin), chance: o.Transmission}
		x.last = math.Nextafter(float64(e.End-n.origin), x.first)
		if trials != 1 {
			x.chance = 1 - math.Pow(1-o.Transmission, trials)
		}
		if all = append(all, x); !log.Directed() {
			x.from, x.to = x.to, x.from
			all = append(all, x)
		}
	}
	bySender := buckets.New(log.Nodes(), len(all), func(i int) int32 { return all[i].from })
	n.start, n.exposures = bySender.Start, make([]exposure, len(all))
	for k, i := range bySender.Items {
		x := all[i]
		if x.latest = x.last; k > int(n.start[x.from]) {
			x.latest = max(x.last, n.exposures[k-1].latest)
		} else {
			n.senders = append(n.senders, x.from)
		}
		n.exposures[k] = x
	}
	return n, nil
}

func (n *network) of(node int32) []exposure { return n.exposures[n.start[node]:n.start[node+1]] }

// firstSending returns when the first of the nodes first sends, or 0 if none does.
func (n *network) firstSending(nodes []int32) float64 {
	var times []float64
	for _, node := range nodes {
		if sent := n.of(node); len(sent) > 0 {
			times = append(times, sent[0].first)
		}
	}
	if len(times) == 0 {
		return 0
	}
	return slices.Min(times)
}
