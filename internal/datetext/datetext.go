// Package datetext reads dates as people and programs write them, and never
// guesses whether the day or the month comes first.
package datetext

import (
	"errors"
	"time"
)

// Order is a set of the orders that the numbers of a date can have.
type Order uint8

// The orders. A date with a four-digit year in front, or with its month in
// letters, reads the same in all of them.
const (
	DayFirst Order = 1 << iota
	MonthFirst
	YearFirst
	AnyOrder = DayFirst | MonthFirst | YearFirst
)

// The ways in which text fails to be a date. Each completes a sentence that
// begins with the text.
var (
	ErrNotDate   = errors.New("is not a date")
	ErrOnlyClock = errors.New("is a time of day without a date")
	ErrAmbiguous = errors.New("can be read with day, month and year in more than one order")
	ErrOrder     = errors.New("has day, month and year in another order than the rest of its column")
)

// Date is a reading of a calendar and a clock.
type Date struct {
	// Wall counts the seconds from 1970-01-01 00:00 on the same clock.
	Wall int64
	Nano int32
	// Clock says that a time of day was written.
	Clock bool
	// Zoned says that the clock is known to be Offset seconds ahead of UTC.
	Zoned  bool
	Offset int32
	// Zone is an abbreviation such as CET, as part of the text that was read.
	Zone []byte
}

// Parse reads text in one of the given orders. It also returns those of them
// in which the text is a date, even when it fails with [ErrAmbiguous].
func Parse(text []byte, orders Order) (Date, Order, error) {
	var s scanner
	if !s.scan(text) {
		return Date{}, 0, ErrNotDate
	}
	if s.count == 0 && s.month == 0 && s.date.Clock {
		return Date{}, 0, ErrOnlyClock
	}
	day, orders, err := s.day(orders)
	s.date.Wall += day * 86400
	return s.date, orders, err
}

// day returns the number of days since 1970.
func (s *scanner) day(orders Order) (int64, Order, error) {
	a, b, c := s.numbers[0], s.numbers[1], s.numbers[2]
	first, month := number{1, 1}, number{s.month, 2}
	var day int64
	var ok bool
	switch {
	case s.month > 0 && s.count == 1 && a.digits == 4: // Feb 2019
		day, ok = civil(a, month, first)
	case s.month > 0 && s.count == 2 && (a.digits == 4 || orders == YearFirst && b.digits == 2):
		day, ok = civil(a, month, b)
	case s.month > 0 && s.count == 2:
		day, ok = civil(b, month, a)
	case s.month > 0:
	case s.count == 2 && a.digits == 4 && b.digits == 2 && s.mark != '.': // 2019-02
		day, ok = civil(a, b, first)
	case s.count == 3 && a.digits == 4:
		day, ok = civil(a, b, c)
	case s.count == 3:
		return s.shortDay(orders)
	}
	if !ok {
		return 0, 0, ErrNotDate
	}
	return day, orders, nil
}

// shortDay reads three numbers of which the first has at most two digits.
func (s *scanner) shortDay(orders Order) (day int64, fit Order, err error) {
	a, b, c := s.numbers[0], s.numbers[1], s.numbers[2]
	var valid Order
	for i, ymd := range [...][3]number{{c, b, a}, {c, a, b}, {a, b, c}} {
		d, ok := civil(ymd[0], ymd[1], ymd[2])
		order := Order(1) << i
		if ok {
			valid |= order
		}
		// Those who part a date with dots write the day first.
		if !ok || orders&order == 0 || s.mark == '.' && fit == DayFirst {
			continue
		}
		if fit != 0 && d != day {
			err = ErrAmbiguous
		}
		day, fit = d, fit|order
	}
	switch {
	case valid == 0:
		err = ErrNotDate
	case fit == 0:
		err = ErrOrder
	}
	return day, fit, err
}

// civil returns the days from 1970 to a date, if there is such a date. Years
// of two digits run from 1969 to 2068.
func civil(year, month, day number) (int64, bool) {
	y, m, d := year.value, month.value, day.value
	if year.digits == 2 {
		y = 1969 + (y+31)%100
	}
	if year.digits != 2 && year.digits != 4 || month.digits > 2 || day.digits > 2 || m < 1 || m > 12 || d < 1 {
		return 0, false
	}
	date := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	return date.Unix() / 86400, d <= 28 || date.Day() == d
}

// InZone puts a stored time back into the zone that it had, given by its name
// and by its offset in seconds at that time. A zone that is unknown here, or
// that has another offset here, becomes a fixed one.
func InZone(t time.Time, name string, offset int) time.Time {
	if zone, err := time.LoadLocation(name); err == nil {
		if _, here := t.In(zone).Zone(); here == offset {
			return t.In(zone)
		}
	}
	return t.In(time.FixedZone(name, offset))
}
