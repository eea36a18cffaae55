package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

// A section is what the tests read of each key of the report.
type section struct {
	Finding  string
	Computed bool
	Unit     string
	Rhythms  []struct{ Period float64 }
}

func sectionsOf(t *testing.T, args ...string) map[string]section {
	t.Helper()
	sections := map[string]section{}
	for key, text := range decoded[map[string]json.RawMessage](t, append([]string{"report"}, args...)...) {
		var s section
		if json.Unmarshal(text, &s) == nil && s.Finding != "" {
			sections[key] = s
		}
	}
	return sections
}

func TestASectionThatDoesNotApplyDoesNotStopTheOthers(t *testing.T) {
	path := written(t, "one day.csv", "date,source,target\n2024-03-01,A&B </script>,b\n2024-03-01,b,c\n")
	sections := sectionsOf(t, path)
	for key, computed := range map[string]bool{"network": true, "chains": true, "modes": false} {
		if s := sections[key]; s.Computed != computed || strings.HasPrefix(s.Finding, "Not computed") == computed {
			t.Errorf("%s: %+v", key, s)
		}
	}
	if _, found := sections["hybrid"]; found || len(sections) != 10 {
		t.Errorf("a file without regions has the sections %v", sections)
	}
	page := filepath.Join(t.TempDir(), "look.html")
	testutil.Must(execute(t, "report", path, "--html", page))
	text := string(testutil.Must(os.ReadFile(page)))
	if !strings.Contains(text, "<title>A first look at one day.csv</title>") ||
		strings.Contains(text, "A&B </script>") {
		t.Error("the page lacks its title, or holds a name as markup")
	}
}

func TestTheReportFindsTheDayThatDailyBinsHide(t *testing.T) {
	sections := sectionsOf(t, testutil.Data(t, "konect/out.radoslaw_email.gz"), "--bin", "1d")
	rhythms := sections["rhythms"]
	if rhythms.Unit != "hours" || len(rhythms.Rhythms) != 2 {
		t.Fatalf("got %+v", rhythms)
	}
	testutil.Close(t, "periods", []float64{rhythms.Rhythms[0].Period / 24, rhythms.Rhythms[1].Period / 168},
		[]float64{1, 1}, 0.01)
}

func TestTheReportTakesSignedWeightsDatesAndRegions(t *testing.T) {
	ratings := sectionsOf(t, testutil.Data(t, "konect/out.soc-sign-bitcoinalpha.gz"), "--end", "2012-01-01")
	if ratings["rhythms"].Unit == "hours" {
		t.Errorf("dates at 04:00 and 05:00 were taken for times of day: %+v", ratings["rhythms"])
	}
	trade := sectionsOf(t, written(t, "trade.csv", tradeRows), "--region-from-id", "^.")
	for _, s := range []section{ratings["clusters"], ratings["nodes"], trade["regions"], trade["hybrid"]} {
		if !s.Computed {
			t.Errorf("not computed: %+v", s)
		}
	}
}
