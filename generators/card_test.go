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
		var page strings.Builder
		if err := display.From(item).Write(&page, "html"); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{"Undirected temporal network", want, "Active nodes"} {
			if !strings.Contains(page.String(), text) {
				t.Errorf("the card lacks %q", text)
			}
		}
	}
}
