package tnkit

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// school has ten days from a Monday in hours. From 8 to 14 its 24 pupils are linked
// within their class, but for a break at 12 and 13 when they are linked by their team.
func school() *Network {
	const pupils = 24
	var b temporal.Builder
	classes := make([]string, pupils)
	for u := range pupils {
		classes[u] = string(rune('A' + u/8))
		for v := range u {
			for t := range 240 {
				lesson, isBreak := t%24 >= 8 && t%24 <= 14, t%24 == 12 || t%24 == 13
				if isBreak && u%3 == v%3 || lesson && !isBreak && u/8 == v/8 {
					b.Add(t, u, v, 1)
				}
			}
		}
	}
	axis := temporal.Axis{Unit: temporal.Hour, Origin: time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC)}
	net := testutil.Must(
		b.Build(temporal.Spec{Labels: temporal.Numbered(pupils), Snapshots: 240, Undirected: true, Axis: axis}),
	)
	return View(testutil.Must(net.WithAttribute("class", classes)))
}

func ExampleStates() {
	fmt.Println(Must(States(school(), StatesOptions{})).Finding())
	// Output: The network moves back and forth between 2 states; no lasting change was found beyond the rhythm.
}

func TestPODSaysWhatStandsOut(t *testing.T) {
	r := testutil.Must(POD(school(), PODOptions{SkipEmpty: true}))
	wantText(t, r.Card(), "Mode 1 stands out", "about 126 links", "170 left out", "SkipEmpty")
	wantText(t, r.GroupShares("class"), "1 50% ", "30.4% lie inside")
	object := string(testutil.Must(json.Marshal(r.JSON())))
	if !strings.Contains(object, `"coordinates":[[null],`) || !strings.Contains(object, `"exceeds":[true]`) {
		t.Errorf("the object is %s", object)
	}
	p := testutil.Must(r.Project(testutil.Must(school().Where("class", "A"))))
	wantText(t, display.From(p), "8 of its 8", "28 of its 28")
	if got := numberRanges([]int{1, 2, 3, 5, 7, 8}); got != "1 to 3, 5, 7 and 8" {
		t.Errorf("got %q", got)
	}
}

func TestStatesOnAnUndatedAxisNameTheirTimes(t *testing.T) {
	undated := school().WithAxis(temporal.Axis{Unit: temporal.Minute, Step: 60})
	wantText(t, testutil.Must(States(undated, StatesOptions{})).StateTable(), "Hour 8:00", "Hour 12:00")
}

func TestOrbitsByHourWeekdayAndState(t *testing.T) {
	r := testutil.Must(POD(school(), PODOptions{}))
	wantInPicture(t, r.OrbitBy("hour"), "Hour of the day")
	wantInPicture(t, r.OrbitBy("weekday"), "Monday", "Sunday")
	wantInPicture(t, r.OrbitBy("state"), "State 1", "State 2")
	wantInPicture(t, school().Similarity(SimilarityOptions{SkipEmpty: true}), "170 of 240", "2024-03-04 08:00")
	daily := testutil.Must(POD(circling(), PODOptions{}))
	var none *Network
	_, nilErr := r.Project(none)
	for i, f := range []display.Figure{
		r.OrbitBy("month"), daily.OrbitBy("hour"), r.OrbitByState(nil), r.GroupShares("age"), display.Failure(nilErr),
		school().Similarity(SimilarityOptions{Skip: []int{240}}), display.From(View(none)),
	} {
		if f.Err() == nil {
			t.Errorf("mistake %d made a figure", i)
		}
	}
}

func TestStatesViews(t *testing.T) {
	r := testutil.Must(States(school(), StatesOptions{}))
	wantText(t, r.Card(), "24 hours", "8 to 11 and 14 84 100", "12 and 13 84 25")
	wantText(t, r.DistinctLinks(2, 1), "0 9 100% 0% 1 0 A B")
	wantInPicture(t, r.Timeline(), "State 1", "State 2")
	wantInPicture(t, r.MeanNetwork(2), "Mean weight", "by class")
	if csv := written(t, r.Table(), "csv"); !strings.Contains(csv, ",0,,,\n") || !strings.Contains(csv, ",84,2,,\n") {
		t.Errorf("the table is\n%s", csv)
	}
	if r.MeanNetwork(3).Err() == nil || r.DistinctLinks(1, 0).Err() == nil || r.StateTable("age").Err() == nil {
		t.Error("a mistake made a figure")
	}
}
