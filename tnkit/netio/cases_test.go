package netio

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// Each file stands for a kind of fault. Counts are nodes/snapshots/edges.
func TestCases(t *testing.T) {
	for _, c := range []struct {
		file string
		o    Options
		want string // phrases of the result or of the error, with | between them
	}{
		{"day-of-month.csv", Options{}, `"day" and "elapsed_time" could both be the time`},
		{"day-of-month.csv", Options{Time: "elapsed_time", Bin: "1d"}, "3/4/4"},
		{"spells-start-end.csv", Options{}, `"end_date"|--until|--time`},
		{"spells-start-end.csv", Options{Until: "end_date", Bin: "1d"}, "3/9/11"},
		{"spells-start-end.csv", Options{Time: "start_date"}, "3/5/3"},
		{"spells-time-duration.csv", Options{}, `"duration"|--duration|--time`},
		{"spells-time-duration.csv", Options{Duration: "duration", Bin: "1"}, "3/9/11"},
		{"yyyymm-period.csv", Options{Time: "period"}, "3/48/144|1 month from 2018-01"},
		{"yyyymm-period.csv", Options{}, "3/48/144"},
		{"unix-seconds-in-day-column.csv", Options{}, "3/4/3|1 day from 2022-04-15"},
		{"type-column-says-undirected.csv", Options{}, "3/4/3|directed false"},
		{"out.konect-dynamic", Options{Bin: "1"}, "4/6/9|102 1>2 1; 102 2>3 1; 103 2>3 1;|105 2>3 1; 105 3>4 1"},
		{"r-scientific-ids.csv", Options{}, `4/3/4|"100000" and "1e+05" were kept as two nodes`},
		{"empty-endpoint.csv", Options{}, "3/2/2|skipped: 1 of 3, the first on line 3"},
		{"total-row.csv", Options{}, "3/2/2|F1>F2 30; 2024-05-07 F2>F3 12"},
		{"clock-only-times.csv", Options{Bin: "1h"}, "3/3/3|1 hour from 8"},
		{"sentinel-ids.csv", Options{}, `5/3/7|"-1" and "-2"|--where`},
		{"sentinel-ids.csv", Options{Where: []string{"user_b>=0"}}, "3/2/2|[0 4>3 1; 600 7>4 1]"},
		{"unnamed-weight.csv", Options{}, `the number of rows|"pigs"`},
	} {
		path := filepath.Join("testdata", "cases", c.file)
		expect(t, fmt.Sprint(c.file, c.o), outcome(LoadRecord(t.Context(), []string{path}, c.o)), c.want)
	}
}

// outcome describes all that a load gave.
func outcome(r *Record, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	net, axis := r.Network, r.Network.Axis()
	return fmt.Sprintf(
		"%d/%d/%d of %s from %s, directed %t: [%s] %q weights %s; doubts %v %s",
		net.Nodes(),
		net.Len(),
		r.Report.Edges,
		axis.Unit.Format(axis.Width()),
		axis.Label(0),
		net.Directed(),
		edges(net),
		r.Report.Columns,
		net.Provenance().Weights,
		r.Report.DoubtCodes,
		r.Report.Doubts,
	)
}

func expect(t *testing.T, input, got, phrases string) {
	t.Helper()
	for phrase := range strings.SplitSeq(phrases, "|") {
		if !strings.Contains(got, phrase) {
			t.Errorf("%.200q lacks %q:\n%.600s", input, phrase, got)
		}
	}
}

// reading is a small file, with | between its lines, and the phrases of its outcome.
type reading struct {
	text string
	o    Options
	want string
}

func checkReadings(t *testing.T, readings []reading) {
	t.Helper()
	for _, c := range readings {
		text := strings.ReplaceAll(c.text, "|", "\n")
		expect(t, c.text, outcome(ReadRecord(t.Context(), strings.NewReader(text), c.o)), c.want)
	}
}
