package gof_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func TestShuffledSnapshotsMeasureAsIfSolvedAgain(t *testing.T) {
	net := testutil.Must(generators.Persistence(small))
	shuffle := gof.Shuffle(net)
	for name, change := range map[string]func(*temporal.Network) (*temporal.Network, error){
		"unchanged":   func(n *temporal.Network) (*temporal.Network, error) { return n, nil },
		"binary":      func(n *temporal.Network) (*temporal.Network, error) { return n.Binary(), nil },
		"other farms": func(n *temporal.Network) (*temporal.Network, error) { return hybrid.Mark(n, "CR15", 3) },
	} {
		derived := func(r *rand.Rand) (*temporal.Network, error) { return change(testutil.Must(shuffle(r))) }
		rebuilt := func(r *rand.Rand) (*temporal.Network, error) {
			return testutil.Must(derived(r)).Window(0, net.Len())
		}
		opts := gof.Options{Replicates: 9}
		if fmt.Sprint(testutil.Must(gof.Fit(t.Context(), net, derived, opts))) !=
			fmt.Sprint(testutil.Must(gof.Fit(t.Context(), net, rebuilt, opts))) {
			t.Errorf("%s: the result depends on how the replicates are stored", name)
		}
	}
}
