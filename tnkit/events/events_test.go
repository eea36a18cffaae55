package events_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func ExampleBuilder() {
	at := func(day, hour int) time.Time { return time.Date(2024, 5, day, hour, 0, 0, 0, time.UTC) }
	var b events.Builder
	b.Add("F2", "F10", at(7, 9), 12)
	b.AddLasting("F1", "F2", at(6, 15), at(8, 0), 30)
	log, err := b.Build()
	if err != nil {
		panic(err)
	}
	first := log.At(0)
	fmt.Println(
		log.Label(int(first.From)),
		"from",
		log.Clock().Format(first.Start),
		"until",
		log.Clock().Format(first.End),
	)
	net, err := log.Bin("1d")
	if err != nil {
		panic(err)
	}
	fmt.Println(net.Labels(), net.EdgeCounts())
	// Output:
	// F1 from 2024-05-06 15:00:00 until 2024-05-08
	// [F1 F2 F10] [1 2]
}

func TestTheLogOfSnapshotsBinsBackToThem(t *testing.T) {
	amsterdam := testutil.Must(time.LoadLocation("Europe/Amsterdam"))
	for width, axis := range map[string]temporal.Axis{
		"1":     {},
		"0.1":   {Start: 0.3, Step: 0.1},
		"2h":    {Start: -4, Step: 2, Unit: temporal.Hour},
		"1d":    {Unit: temporal.Day, Origin: time.Date(2019, 3, 20, 0, 0, 0, 0, amsterdam)},
		"1mo":   {Unit: temporal.Month, Origin: time.Date(2019, 3, 1, 0, 0, 0, 0, amsterdam)},
		"250ms": {Unit: temporal.Second, Step: 0.25, Origin: time.Unix(15e8, 5e8).UTC()},
	} {
		var b temporal.Builder
		random := rng.New(1, 0)
		for i := range 200 {
			b.Add(i%30, random.IntN(5), random.IntN(5), float64(1+random.IntN(3)))
		}
		net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(6), Snapshots: 30, Axis: axis}))
		log := testutil.Must(events.Of(net))
		if again, err := log.Bin(width); err != nil || !again.Equal(net) || !slices.IsSorted(log.Rows().Start) {
			t.Errorf("%s: %v, %v", width, again, err)
		}
		window := testutil.Must(net.Window(7, 12))
		if again := testutil.Must(
			log.Within(window).Bin(width),
		); !slices.Equal(
			again.EdgeCounts(),
			window.EdgeCounts(),
		) {
			t.Errorf("%s: the window has %v, want %v", width, again.EdgeCounts(), window.EdgeCounts())
		}
	}
}

func TestBetweenCutsLastingRows(t *testing.T) {
	log := testutil.Must(events.New(events.Spec{Labels: []string{"a", "b"}, Undirected: true}, events.Rows{
		From: []int32{1, 0, 0, 0, 0}, To: []int32{0, 1, 1, 1, 1},
		Start: []events.Time{0, 0, 3, 6, 5}, End: []events.Time{9, 3, 3, 6, 7},
	}))
	if got := fmt.Sprint(log.Between(3, 6).Rows()); got != "{[0 0 0] [1 1 1] [3 3 5] [3 6 6] []}" {
		t.Error(got)
	}
}

func TestFaultyRowsAreRefused(t *testing.T) {
	spec, one, at := events.Spec{Labels: []string{"a"}}, []int32{0}, []events.Time{5}
	for phrase, rows := range map[string]events.Rows{
		"differ in length":  {From: one, Start: at},
		"nodes are 0 to 0":  {From: one, To: []int32{1}, Start: at},
		"before its start":  {From: one, To: one, Start: at, End: []events.Time{4}},
		"has the weight Na": {From: one, To: one, Start: at, Weight: []float64{math.NaN()}},
	} {
		if _, err := events.New(spec, rows); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("want %q, got %v", phrase, err)
		}
	}
}

func TestClocksReadAndWrite(t *testing.T) {
	dated := events.Clock{Tick: time.Millisecond, Zone: testutil.Must(time.LoadLocation("Asia/Kathmandu"))}
	if at := testutil.Must(
		dated.Parse("1970-01-01 05:30:01.5"),
	); at != 1500 ||
		dated.Format(at) != "1970-01-01 05:30:01.5" {
		t.Errorf("%d, %s", at, dated.Format(at))
	}
	days := events.Clock{Unit: temporal.Day}
	if at := testutil.Must(days.Parse("-1.5")); at != -129600 || days.Format(at) != "-1.5" {
		t.Errorf("%d, %s", at, days.Format(at))
	}
	if a, b := testutil.Must(days.Length("2")), testutil.Must(days.Length("2500ms")); a != 172800 || b != 2 {
		t.Errorf("the lengths are %d and %d", a, b)
	}
	if _, err := days.Parse("2019-02-08"); err == nil {
		t.Error("a clock without dates read a date")
	}
}
