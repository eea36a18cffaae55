package netio

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

// timed returns an edge list with a link of its own for each time.
func timed(name string, times ...string) string {
	text := name + ",source,target\n"
	for i, time := range times {
		text += fmt.Sprintf("\"%s\",a,n%d\n", time, i)
	}
	return text
}

func TestBins(t *testing.T) {
	const amsterdam = "Europe/Amsterdam"
	for _, c := range []struct {
		name, times string
		o           Options
		want        string // the first bin's start, the width, and the links in each bin
	}{
		{"t", "100|101|106", Options{Bin: "2"}, "100, 2 steps, [2 0 0 1]"},
		{"t", "-3|-1|0", Options{Bin: "2"}, "-4, 2 steps, [1 1 1]"},
		{"t", "0|0.1|0.2", Options{Bin: "0.1"}, "0, 0.1 steps, [1 1 1]"},
		{"t", "1|1.1|1.2", Options{Bin: "0.1"}, "1, 0.1 steps, [1 1 1]"},
		{"t", "0.6000000000000001|0.7|0.7999999999999999", Options{}, "0.6, 0.1 steps, [1 1 1]"},
		{"t", "5|15|35", Options{}, "5, 10 steps, [1 1 0 1]"},
		{"t", "7", Options{}, "7, 1 step, [1]"},
		{"t", "3599|3600|7300", Options{Bin: "1h"}, "0, 1 hour, [1 1 1]"},
		{"t", "0|2|3", Options{Bin: "1.5d", TimeUnit: "days"}, "0, 36 hours, [1 1 1]"},
		{"t", "0|345599|345600", Options{Bin: "1w"}, "1969-12-29, 1 week, [2 1]"},
		{"t", "0|6|7", Options{Bin: "1w", TimeUnit: "d"}, "0, 1 week, [2 1]"},
		{"t", "0|0.083333333", Options{Bin: "1h", TimeUnit: "d"}, "0, 1 hour, [1 0 1]"},
		{"t", "499|500", Options{Bin: "500", TimeUnit: "ms"}, "0, 0.5 seconds, [1 1]"},
		{"Day", "1|2|4", Options{}, "1, 1 day, [1 1 0 1]"},
		{"t", "1|5|9", Options{Bin: "4", Start: "-2", End: "9"}, "-2, 4 steps, [1 1 0]"},
		{"t", "1549620900|1549624500", Options{Bin: "3600"}, "2019-02-08 10:00, 1 hour, [1 1]"},
		{"time_ms", "1549670399999|1549670400000", Options{Bin: "1d"}, "2019-02-08, 1 day, [1 1]"},
		{"t", "1549670399999999999|1549670400000000000", Options{Bin: "1d", TimeUnit: "ns"},
			"2019-02-08, 1 day, [1 1]"},
		{"t", "1549620900000|1549624500000", Options{Bin: "3600000"}, "1549620000000, 3600000 steps, [1 1]"},
		{"t", "1549620900|1549720900", Options{Bin: "1d", Start: "2019-02-07", End: "2019-02-11"},
			"2019-02-07, 1 day, [0 1 1 0]"},
		{"date", "43504.4166666667|43504.4583333333", Options{Bin: "1h", TimeUnit: "excel"},
			"2019-02-08 10:00, 1 hour, [1 1]"},
		{"date", "20190208|20190210", Options{}, "2019-02-08, 1 day, [1 0 1]"},
		{"t", "20190208|20190299", Options{Bin: "100"}, "20190200, 100 steps, [2]"},
		{"t", "03/04/2019|04/04/2019", Options{DateOrder: "dmy"}, "2019-04-03, 1 day, [1 1]"},
		{"t", "2019013123|2019020101", Options{Bin: "1h"}, "2019-01-31 23:00, 1 hour, [1 0 1]"},
		{"year", "1990|1992", Options{Bin: "1y"}, "1990, 1 step, [1 0 1]"},
		{"Month", "1|2|5", Options{Bin: "3mo"}, "0, 3 steps, [2 1]"},
		{"date", "1|2|4", Options{}, "1, 1 step, [1 1 0 1]"},
		{"week", "2019-W52|2020-W01|2020-W03", Options{}, "2019-12-23, 1 week, [1 1 0 1]"},
		{"Datum", "28-feb-19|2-mrt-19", Options{}, "2019-02-28, 1 day, [1 0 1]"},
		{"t", "2019-01|2019-03|2019-04", Options{}, "2019-01, 1 month, [1 0 1 1]"},
		{"t", "2019-02-10|2019-02-11", Options{Bin: "1w"}, "2019-02-04, 1 week, [1 1]"},
		{"t", "2019-02-10|2019-02-14", Options{Bin: "7d"}, "2019-02-07, 7 days, [1 1]"},
		{"t", "1969-12-28|1969-12-29", Options{Bin: "1w"}, "1969-12-22, 1 week, [1 1]"},
		{"t", "2020-01-31|2020-02-29|2020-03-01", Options{Bin: "1mo"}, "2020-01, 1 month, [1 1 1]"},
		{"t", "2020-05-31|2020-07-01", Options{Bin: "3mo"}, "2020-04, 3 months, [1 1]"},
		{"t", "2019-12-31|2020-01-01", Options{Bin: "1y"}, "2019-01, 12 months, [1 1]"},
		{"t", "2019-03-30 23:59|2019-03-31 23:59|2019-04-01 00:00", Options{Bin: "1d", Zone: amsterdam},
			"2019-03-30, 1 day, [1 1 1]"},
		{"t", "2019-10-26T22:00Z|2019-10-27T22:59Z|2019-10-27T23:00Z", Options{Bin: "1d", Zone: amsterdam},
			"2019-10-27, 1 day, [2 1]"},
		{"t", "2019-03-31 01:30|2019-03-31 03:30", Options{Bin: "1h", Zone: amsterdam},
			"2019-03-31 01:00, 1 hour, [1 1]"},
		{"t", "2019-10-27 02:30 CEST|2019-10-27 02:30 CET", Options{Bin: "1h", Zone: amsterdam},
			"2019-10-27 02:00, 1 hour, [1 1]"},
		{"t", "2018-11-04|2018-11-05|2018-11-04 23:59", Options{Bin: "1d", Zone: "America/Sao_Paulo"},
			"2018-11-04, 1 day, [2 1]"},
		{"t", "2019-02-08 05:00|2019-02-08 06:00", Options{Bin: "1d", Start: "2019-02-07 06:00"},
			"2019-02-07, 1 day, [1 1]"},
	} {
		net, _ := read(t, timed(c.name, strings.Split(c.times, "|")...), c.o)
		axis := net.Axis()
		if got := fmt.Sprintf(
			"%s, %s, %v",
			axis.Label(0),
			axis.Unit.Format(axis.Width()),
			net.EdgeCounts(),
		); got != c.want {
			t.Errorf("%s with %+v: %s, want %s", c.times, c.o, got, c.want)
		}
	}
}

func TestDoubtfulTimesAreRefused(t *testing.T) {
	for _, c := range []struct {
		name, times string
		o           Options
		phrases     string
	}{
		{"t", "1549620900000|1552620900000", Options{Bin: "1h"},
			"1549620900000 (line 2) to 1552620900000|milliseconds|--time-unit"},
		{"t", "1549620900000000|1549620900000001", Options{}, "microseconds"},
		{"t", "0|2600000000", Options{Bin: "1h"}, "722222 snapshots|milliseconds"},
		{"t", "2019-02-08|9999-12-31", Options{Bin: "1mo"}, "9999-12-31 (line 3)|7981 years|placeholder"},
		{"t", "0001-01-01|2019-02-08", Options{}, "0001-01-01 (line 2)|placeholder"},
		{"date", "03/04/2019|05/04/2019", Options{}, `"03/04/2019"|--date-order`},
		{"date", "13/04/2019|04/13/2019", Options{}, "line 3|another order"},
		{"date", "20190208|20190230", Options{}, "line 3|not a date"},
		{"t", "20190131|20190201|20190231", Options{Bin: "1d"}, "line 4|not a date"},
		{"month", "201912|202061", Options{}, "neither dates|2019-02"},
		{"date", "31012019|01022019", Options{Bin: "1d"}, "neither dates"},
		{"date", "17945|17950", Options{Bin: "1d"}, "neither dates|--time-unit"},
		{"year", "1990|1991", Options{Bin: "1d"}, "whole years"},
		{"Day", "43504|43510", Options{}, "spreadsheet|excel"},
		{"t", "43504.25|43510.5", Options{Bin: "1h"}, "spreadsheet|excel"},
		{"t", "2019-02-08|10:15:00", Options{}, "without a date"},
		{"t", "2019-03-31 02:30", Options{Zone: "Europe/Amsterdam"}, "did not occur"},
		{"t", "2019-02-08 10:00 CST", Options{}, "CST|--tz"},
		{"t", "2019-02-08 10:00+01:00|2019-02-08 11:00", Options{}, "line 2|line 3|--tz"},
		{"t", "2019-02-08", Options{Bin: "7"}, "needs a unit"},
		{"t", "0|5", Options{Bin: "1mo", TimeUnit: "d"}, "months need dates"},
		{"t", "0.1234567|0.5|3", Options{}, "no common step"},
		{"t", "0|5", Options{Start: "6"}, "no row lies"},
		{"t", "2019-01-31", Options{Bin: "1mo", Start: "2019-01-31"}, "every month"},
		{"t", "2019-02-08", Options{Bin: "9999y"}, "100 years"},
		{"t", "0", Options{Bin: "1M"}, "1mo"},
		{"t", "0", Options{Bin: "-1"}, "positive"},
		{"t", "0", Options{Bin: "1 fortnight"}, "--bin"},
	} {
		_ = refuses(t, timed(c.name, strings.Split(c.times, "|")...), c.o, strings.Split(c.phrases, "|")...)
	}
}

func TestTheLastRowCanSettleTheOrderOfDates(t *testing.T) {
	text := "date,source,target\n" + strings.Repeat("01/02/2019,a,b\n", 40_000) + "01/13/2019,a,b\n"
	if net, _ := read(t, text, Options{}); edges(net) != "2019-01-02 a>b 40000; 2019-01-13 a>b 1" {
		t.Error(edges(net))
	}
}

// Package time says on which local day each instant falls.
func TestCalendarDaysAgreeWithTheStandardLibrary(t *testing.T) {
	for i, name := range []string{"Europe/Amsterdam", "America/Sao_Paulo", "America/Havana", "Australia/Lord_Howe",
		"Asia/Kathmandu", "Asia/Beirut"} {
		zone, random := testutil.Must(time.LoadLocation(name)), rng.New(1, uint64(i))
		var unix, wall strings.Builder
		for range 20_000 {
			at := time.Unix(1_483_228_800+900*random.Int64N(2*365*96), 0).In(zone)
			fmt.Fprintf(&unix, "%d,%s,x\n", at.Unix(), at.Format(time.DateOnly))
			fmt.Fprintf(&wall, "%s,%s,x\n", at.Format(time.DateTime), at.Format(time.DateOnly))
		}
		o := Options{Columns: "time,source,target", Bin: "1d", Zone: name}
		net, _ := read(t, unix.String(), o)
		for day := range net.Len() {
			for link := range net.Snapshot(day).Edges() {
				if got, want := net.Axis().Label(day), net.Label(int(link.From)); got != want {
					t.Fatalf("%s: a row of %s is in the bin of %s", name, want, got)
				}
			}
		}
		if other, _ := read(t, wall.String(), o); !other.Equal(net) || slices.Contains(net.EdgeCounts(), 2) {
			t.Errorf("%s: wall clock readings and Unix times give different days", name)
		}
	}
}
