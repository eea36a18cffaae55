package temporal

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// The largest network that tnkit builds.
const (
	MaxNodes     = 50_000_000
	MaxSnapshots = 10_000_000
)

// Spec describes a network apart from its links.
type Spec struct {
	// Labels names the nodes. No two may be the same.
	Labels []string
	// Snapshots is the number of snapshots.
	Snapshots int
	// Undirected makes (u, v) and (v, u) one link.
	Undirected bool
	// Axis says when the snapshots begin.
	Axis Axis
}

// Numbered returns the labels "0", "1", … for n nodes.
func Numbered(n int) []string {
	labels := make([]string, max(n, 0))
	for i := range labels {
		labels[i] = strconv.Itoa(i)
	}
	return labels
}

func (s Spec) check() error {
	axis := s.Axis
	calendar := axis.Dated() && (axis.Unit == Day || axis.Unit == Week || axis.Unit == Month)
	switch {
	case len(s.Labels) < 1 || len(s.Labels) > MaxNodes:
		return fmt.Errorf("a network needs 1 to %d nodes, not %d", MaxNodes, len(s.Labels))
	case s.Snapshots < 1 || s.Snapshots > MaxSnapshots:
		return fmt.Errorf("a network needs 1 to %d snapshots, not %d", MaxSnapshots, s.Snapshots)
	case axis.Step < 0 || !finite(axis.Step) || !finite(axis.Start):
		return fmt.Errorf("a time axis needs a finite start and a positive step, not %g and %g",
			axis.Start, axis.Step)
	case axis.Dated() && axis.Unit == Steps:
		return errors.New("a dated time axis needs a unit, such as temporal.Day")
	case axis.Dated() && (axis.Origin.UTC().Year() < 0 || axis.Origin.UTC().Year() > 9999):
		return fmt.Errorf("a dated time axis begins in the years 0 to 9999, not in %d", axis.Origin.UTC().Year())
	case calendar && axis.Step != math.Trunc(axis.Step):
		return fmt.Errorf("a dated time axis counts whole %s, not %g", axis.Unit.Plural(), axis.Step)
	}
	// Labels that ascend by length and then by text, as numbers do, are distinct
	// without the cost of a set.
	ascending := true
	for i := 1; i < len(s.Labels) && ascending; i++ {
		a, b := s.Labels[i-1], s.Labels[i]
		ascending = len(a) < len(b) || len(a) == len(b) && a < b
	}
	if ascending {
		return nil
	}
	seen := make(map[string]struct{}, len(s.Labels))
	for i, label := range s.Labels {
		if seen[label] = struct{}{}; len(seen) <= i {
			return fmt.Errorf("two nodes are named %q", label)
		}
	}
	return nil
}

func (s Spec) network(links []Link, storage snap.Matrix) *Network {
	return &Network{
		labels: slices.Clone(s.Labels), undirected: s.Undirected, axis: s.Axis,
		links: links, stored: snap.NewStore(storage),
	}
}

func (s Spec) weightError(t int, link Link, weight float64) error {
	return fmt.Errorf("the link from %q to %q at time %s has weight %g; weights must be finite",
		s.Labels[link.From], s.Labels[link.To], s.Axis.Label(t), weight)
}

// isNil reports whether v is nil, or an interface that holds a nil pointer.
func isNil[T any](v T) bool {
	value := reflect.ValueOf(v)
	return !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil()
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// FromLinks returns the network that has the given links and no weight on any
// of them yet. The links must ascend, and it keeps the slice. The generators and
// the cache fill such a network; programs use a [Builder].
func FromLinks(spec Spec, links []Link) (*Network, error) {
	if err := spec.check(); err != nil {
		return nil, err
	}
	return spec.network(links, &snap.Sparse{Links: len(links), Start: make([]int, spec.Snapshots+1)}), nil
}
