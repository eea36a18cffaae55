package spread

import (
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/events"
)

// An exposure is an event in one direction, with all the rows that repeat it.
type exposure struct {
	// The exposures that the target sends before number onward have ended when this one begins.
	to, onward int32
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

// bytesPerExposure counts an exposure and the number of its row.
const bytesPerExposure = 44

func newNetwork(log *events.Log, o Options) (*network, error) {
	count := log.Len()
	if !log.Directed() {
		count *= 2
	}
	if err := limit.Memory(bytesPerExposure*float64(count), "the outbreaks", "choose a shorter window"); err != nil {
		return nil, err
	}
	n := &network{log: log, origin: log.At(0).Start, start: make([]int32, log.Nodes()+1)}
	rows, distinct := log.Rows(), log.Distinct()
	for _, i := range distinct {
		if rows.From[i] != rows.To[i] {
			if n.start[rows.From[i]+1]++; !log.Directed() {
				n.start[rows.To[i]+1]++
			}
		}
	}
	for u := range int32(log.Nodes()) {
		if n.start[u+1] > 0 {
			n.senders = append(n.senders, u)
		}
		n.start[u+1] += n.start[u]
	}
	n.exposures = huge.Make[exposure](int(n.start[log.Nodes()]))
	// Node u's exposures are filled in up to filled[u], and have ended up to ended[u].
	filled, ended := slices.Clone(n.start), slices.Clone(n.start)
	add := func(from, to int32, x exposure) {
		for ended[to] < filled[to] && n.exposures[ended[to]].latest < x.first {
			ended[to]++
		}
		if x.to, x.onward, x.latest = to, ended[to], x.last; filled[from] > n.start[from] {
			x.latest = max(x.last, n.exposures[filled[from]-1].latest)
		}
		n.exposures[filled[from]] = x
		filled[from]++
	}
	for _, i := range distinct {
		chance, err := o.chance(log, int(i))
		if err != nil {
			return nil, err
		}
		if e := log.At(int(i)); e.From != e.To {
			x := exposure{first: float64(e.Start - n.origin), chance: chance}
			x.last = math.Nextafter(float64(e.End-n.origin), x.first)
			if add(e.From, e.To, x); !log.Directed() {
				add(e.To, e.From, x)
			}
		}
	}
	return n, nil
}

// chance returns the chance that a row, or one of those that repeat it, transmits.
func (o *Options) chance(log *events.Log, row int) (float64, error) {
	trials := 0.0
	for i := row; i == row || i < log.Len() && log.Repeats(i); i++ {
		if e := log.At(i); !o.ByWeight {
			trials++
		} else if trials += e.Weight; e.Weight < 0 {
			return 0, fmt.Errorf("the row from %q to %q at %s has weight %g, so transmission cannot go by weight",
				log.Label(int(e.From)), log.Label(int(e.To)), log.Clock().Format(e.Start), e.Weight)
		}
	}
	if trials == 1 {
		return o.Transmission, nil
	}
	return 1 - math.Pow(1-o.Transmission, trials), nil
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
