package generators_test

import (
	"strings"
	"testing"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/pod"
)

func TestGeneratedAndRebuiltNetworksShowACard(t *testing.T) {
	net := testutil.Must(generators.PeriodicER(generators.PeriodicEROptions{}))
	rebuilt := testutil.Must(testutil.Must(pod.Fit(t.Context(), net, pod.Options{})).Reconstruct(2))
	for want, item := range map[string]any{"100 of 1 step, 0 empty": net, "rebuilt by POD at rank 2": rebuilt} {
		card := display.From(item).String()
		if !strings.HasPrefix(card, "Undirected temporal network") || !strings.Contains(card, want) ||
			!strings.Contains(card, "Active nodes") {
			t.Errorf("the card lacks %q:\n%s", want, card)
		}
	}
}
