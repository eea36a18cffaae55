package netio

import (
	"fmt"
	"strings"
	"testing"
)

func times(name, list string) string { return timed(name, strings.Fields(list)...) }

func TestCalendarCodes(t *testing.T) {
	var weeks, steps string
	for i := range 30 {
		weeks += fmt.Sprint(" ", []int{201938 + i, 202001 + i - 15}[i/15])
		steps += fmt.Sprint(" ", 201901+i)
	}
	checkReadings(t, []reading{
		{times("month", "201912 202001"), Options{}, "3/2/2 of 1 month from 2019-12|doubts []"},
		{
			times("t", "201911 202002"),
			Options{Bin: "2", Start: "201911"},
			"3/2/2 of 2 months from 2019-11|calendar_codes",
		},
		{times("t", "201912 202001"), Options{TimeUnit: "s"}, "3/2/2 of 89 seconds"},
		{times("week", "201952 202001"), Options{}, "3/2/2 of 1 week from 2019-12-23"},
		{times("YearWeek", "201901 201903"), Options{}, "3/3/2 of 1 week from 2018-12-31"},
		{times("week", "2019-08 2019-52"), Options{}, "3/45/2 of 1 week from 2019-02-18"},
		{times("week", "201952 201953"), Options{}, "201953 is no ISO week"},
		{times("t", weeks), Options{}, "31/30/30 of 1 week from 2019-09-16|calendar_codes"},
		{times("t", steps), Options{}, "31/30/30 of 1 step from 201901"},
		{times("period", "2019.1 2019.12 2020.01"), Options{}, "4/4/3 of 1 month from 2019-10"},
		{times("week", "2019.52 2020.01"), Options{}, "3/2/2 of 1 week from 2019-12-23"},
		{times("week", "2019 2020"), Options{}, "3/2/2 of 1 week from 2019,"},
		{times("t", "2019.01 2019.02"), Options{}, "3/2/2 of 0.01 steps"},
		{times("t", "2019.25 2020.5"), Options{}, "3/2/2 of 1.25 steps"},
		{times("quarter", "20194 20201"), Options{}, "3/2/2 of 3 months from 2019-10"},
		{times("period", "2019Q4 2020-Q1"), Options{}, "3/2/2 of 3 months from 2019-10"},
		{times("period", "2019M12 2020M01 2020M02"), Options{}, "4/3/3 of 1 month from 2019-12"},
		{times("date", "200105 200211"), Options{}, "months or days"},
	})
}

func TestNumbersThatAreDates(t *testing.T) {
	const amsterdam = "Europe/Amsterdam"
	checkReadings(t, []reading{
		{times("hour", "1650002400 1650006000"), Options{}, "3/2/2 of 1 hour from 2022-04-15 06:00"},
		{times("date", "31/12/67 31/12/70"), Options{Bin: "1y"}, "3/4/2 of 12 months from 1967-01"},
		{times("date", "31/12/38 31/12/42"), Options{Bin: "1y"}, "two digits|four digits"},
		{times("t", "28820 90000"), Options{Origin: "2013-06-24", Bin: "1d"}, "3/2/2 of 1 day from 2013-06-24"},
		{
			times("t", "0 3600 7200"),
			Options{Origin: "2013-06-24 08:00", Start: "3600"},
			"4/2/2 of 1 hour from 2013-06-24 09:00",
		},
		{
			times("day", "0 1 2"),
			Options{Origin: "2019-10-26", Zone: amsterdam, Bin: "1d"},
			"4/3/3 of 1 day from 2019-10-26",
		},
		{times("month", "0 2"), Options{Origin: "2019-12-01"}, "3/3/2 of 1 month from 2019-12"},
		{times("t", "2019-02-08"), Options{Origin: "2019-01-01"}, "dates already"},
		{times("t", "5"), Options{Origin: "soon"}, "--origin|not a date"},
		{times("t", "23:10:00 25:10:00"), Options{Bin: "1h"}, "3/3/2 of 1 hour from 23|clock_only"},
		{times("t", "9:10 11:10"), Options{Bin: "1h", Start: "10:00"}, "3/2/1 of 1 hour from 10"},
		{
			times("t", "9:10"),
			Options{Bin: "1h", Origin: "2019-03-31", Zone: amsterdam},
			"from 2019-03-31 09:00|doubts []",
		},
	})
}

func TestTheWidthSuitsTheRecord(t *testing.T) {
	// record has two rows at each step that passes a test.
	record := func(name string, step, steps int, has func(i int) bool) string {
		var text strings.Builder
		text.WriteString(name + ",u,v\n")
		for i := range steps {
			if has(i) {
				fmt.Fprintf(&text, "%d,a,b\n%[1]d,b,c\n", i*step)
			}
		}
		return text.String()
	}
	always, byDay := func(int) bool { return true }, func(i int) bool { return i%10 < 6 }
	checkReadings(t, []reading{
		{record("t", 20, 5000, always), Options{}, "3/5000/10000 of 20 steps"},
		{record("t", 1, 5000, byDay), Options{}, "of 1 step|doubts []"},
		{record("t", 20, 5000, byDay), Options{}, "of 10 minutes|bin_chosen|read as seconds"},
		{record("t", 180, 3000, byDay), Options{}, "of 1 hour"}, // 10 minutes would hold 3 or 4 steps in turn
	})
}
