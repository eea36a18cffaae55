package datetext

import (
	"cmp"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/numerics/rng"
)

func utc(d Date) time.Time { return time.Unix(d.Wall-int64(d.Offset), int64(d.Nano)).UTC() }

func TestSpellings(t *testing.T) {
	for want, texts := range map[string][]string{
		"2019-02-08T00:00:00Z": {"2019-02-08", "2019/2/8", "2019.02.08", "20190208", "8.2.2019", "08.02.19",
			"8 Feb 2019", "08-FEB-19", "08Feb2019",
			"February 8th, 2019", "Friday, 8 February 2019", "2019年2月8日", "2019-02-08 12:00 AM",
			"2019-02-07 24:00", "2019-Feb-08"},
		"2019-02-01T00:00:00Z": {"2019-02", "Feb 2019"},
		"2019-02-18T13:05:00Z": {"18/02/2019 13:05", "2/18/19 1:05 PM", "2/18/2019 1:05:00\u202fp.m.",
			"20190218T130500Z", "201902181305", "18FEB19:13:05:00", "18FEB2019:13:05:00", "18.02.2019 13.05",
			"18/02/2019 13h05"},
		"2019-02-18T12:05:00Z": {"2019-02-18 13:05+01", "18/Feb/2019:13:05:00 +0100",
			"Mon Feb 18 2019 13:05:00 GMT+0100 (CET)", "2019-02-18 13:05:00 +0100 CET", "2019-02-18 12:05 pm"},
		"2019-02-18T13:05:07.5Z": {"2019-02-18 13:05:07,5", "2019-02-18T13:05:07.500000000001Z"},
		"2016-12-31T23:59:59Z":   {"2016-12-31T23:59:60Z"},
		"2019-03-03T00:00:00Z": {"03/03/2019", "3-mrt-19", "3 maart 2019", "3. März 2019", "03. MÄR 2019",
			"03. Mrz 19", "3 mars 2019",
			"3 de marzo de 2019", "3 de março de 2019", "2019-W09-7", "2019W097"},
		"2019-07-01T00:00:00Z": {"1 juil. 2019", "1-lug-19", "juli 2019", "2019-W27", "2019w27"},
		"2019-12-30T00:00:00Z": {"30 déc. 2019", "30-dic-19", "30. Dez. 2019", "2020-W01"},
		"1999-12-31T00:00:00Z": {"31/12/99", "99-12-31"},
	} {
		for _, text := range texts {
			if date, _, err := Parse([]byte(text), AnyOrder); err != nil || utc(date).Format(time.RFC3339Nano) != want {
				t.Errorf("%q gave %v, %v; want %s", text, utc(date), err, want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, texts := range map[error][]string{
		ErrAmbiguous: {"03/04/2019", "3-4-2019 10:00", "31/01/19", "19-02-08"},
		ErrOnlyClock: {"10:15", "1:05 PM"},
		ErrNotDate: {"", "2019", "2019.02", "1549620900", "2019-02-29", "1900-02-29", "2019-04-31", "2019-04-00",
			"2019-13-01", "13/13/2019", "Feb-19", "8 Feb", "2019-02-08 25:00", "2019-02-08 10:60",
			"2019-02-08 13:00 AM", "2019-02-08 10:00 10:00", "2019-02-08 soon", "2019-02-08 10:00-11:00 PM x",
			"1 Feb Mar 2019", "95/216/1100", "2019-02-08.5", "2019-02-08 1.5",
			"8 jui 2019", "2019-W00", "2019-W53", "2019-W08-0", "2019-W08-8", "2019-W", "19-W08", "2019-02-W01"},
	} {
		for _, text := range texts {
			if date, _, err := Parse([]byte(text), AnyOrder); !errors.Is(err, want) {
				t.Errorf("%q gave %v, %v; want %v", text, utc(date), err, want)
			}
		}
	}
	if _, _, err := Parse([]byte("13/04/2019"), MonthFirst); !errors.Is(err, ErrOrder) {
		t.Errorf("a day in the month's place: %v", err)
	}
}

func TestReadsWhatPackageTimeWrites(t *testing.T) {
	random := rng.New(1, 0)
	for layout, order := range map[string]Order{time.RFC3339: AnyOrder, time.RFC1123Z: AnyOrder,
		time.RubyDate:              AnyOrder,
		"02/01/06 15:04:05 -07:00": DayFirst, "1/2/2006 3:04:05 PM -0700": MonthFirst,
		"06/01/02 150405Z07:00": YearFirst} {
		for range 2000 {
			want := time.Unix(random.Int64N(22e8), 0).In(time.FixedZone("", 900*(random.IntN(97)-48)))
			if date, _, err := Parse([]byte(want.Format(layout)), order); err != nil || !utc(date).Equal(want) {
				t.Fatalf("%q gave %v, %v", want.Format(layout), utc(date), err)
			}
		}
	}
}

func TestEveryDayAgreesWithPackageTime(t *testing.T) {
	for want := time.Date(1599, 1, 1, 0, 0, 0, 0, time.UTC); want.Year() < 2402; want = want.Add(86399 * time.Second) {
		text := want.AppendFormat(nil, time.RFC3339)
		if date, _, err := Parse(text, AnyOrder); err != nil || date.Wall != want.Unix() {
			t.Fatalf("%v gave %d, %v", want, date.Wall, err)
		}
		if wall, ok := ISO(text); ok != (want.Year() >= 1900 && want.Year() < 2100) || ok && wall != want.Unix() {
			t.Fatalf("%v gave %d, %t", want, wall, ok)
		}
	}
}

func TestEveryWeekAgreesWithPackageTime(t *testing.T) {
	for want := time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC); want.Year() < 2050; want = want.AddDate(0, 0, 1) {
		year, week := want.ISOWeek()
		text := fmt.Appendf(nil, "%d-W%02d-%d", year, week, cmp.Or(int(want.Weekday()), 7))
		if date, _, err := Parse(text, AnyOrder); err != nil || date.Wall != want.Unix() {
			t.Fatalf("%s gave %v, %v; want %v", text, utc(date), err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("2019-02-08T10:15:00.5+01:00")
	f.Add("2100-02-29")
	f.Add("2020-W53-7T10:15")
	f.Add("8 août 2019")
	f.Add("2019-02-08 24:00:00")
	f.Add("0000-01-31T23:59:59Z")
	f.Add("Fri 8 Feb 19 1:05 p.m. CET")
	f.Fuzz(func(t *testing.T, text string) {
		date, _, err := Parse([]byte(text), AnyOrder)
		if wall, ok := ISO([]byte(text)); ok && (err != nil || wall != date.Wall) {
			t.Fatalf("%q gave %d, and %v, %v", text, wall, date, err)
		}
		if want, strict := time.Parse(time.RFC3339Nano, text); strict == nil && err == nil && !utc(date).Equal(want) {
			t.Fatalf("%q gave %v, want %v", text, utc(date), want)
		}
	})
}
