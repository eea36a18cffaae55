// Package datetext reads dates as people and programs write them, and never
// guesses whether the day or the month comes first.
package datetext

import (
	"encoding/binary"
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

// Settled reports whether the set has just one order.
func (o Order) Settled() bool { return o&(o-1) == 0 }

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
	// ShortYear says that the year had two digits.
	ShortYear bool
	// Zoned says that the clock is known to be Offset seconds ahead of UTC.
	Zoned  bool
	Offset int32
	// Zone is an abbreviation such as CET, as part of the text that was read.
	Zone []byte
}

// Parse reads text in one of the given orders. It also returns those of them
// in which the text is a date, even when it fails with [ErrAmbiguous]. With
// [ErrOnlyClock], it returns the time of day.
func Parse(text []byte, orders Order) (Date, Order, error) {
	var s scanner
	if !s.scan(text) {
		return Date{}, 0, ErrNotDate
	}
	if s.count == 0 && s.month == 0 && s.date.Clock {
		return s.date, 0, ErrOnlyClock
	}
	day, orders, err := s.day(orders)
	s.date.Wall += day * 86400
	s.date.ShortYear = s.numbers[0].digits != 4 && s.numbers[1].digits != 4 && s.numbers[2].digits != 4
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

// FirstShortYear begins the century in which years of two digits are taken to lie.
// Records are of the past, so it ends sooner than that of POSIX does, in 2068.
const FirstShortYear = 1940

// civil returns the days from 1970 to a date, if there is such a date.
func civil(year, month, day number) (int64, bool) {
	y, m, d := year.value, month.value, day.value
	if year.digits == 2 {
		y = FirstShortYear + (y+100-FirstShortYear%100)%100
	}
	if year.digits != 2 && year.digits != 4 || month.digits > 2 || day.digits > 2 {
		return 0, false
	}
	return days(uint(y), uint(m), uint(d))
}

// daysBefore gives the days before each month of a common year.
var daysBefore = [...]uint{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

// days is civil for a year of four digits, several times faster than package time.
func days(y, m, d uint) (int64, bool) {
	if m-1 >= 12 {
		return 0, false
	}
	// The leap days so far are those up to the last year whose February is past. That
	// year is taken 400 years on, so that it is not negative.
	const toUnix = 719625 // what the sum below is for 1970-01-01
	past := y + 399 + (m+13)/16
	count := int64(365*y+past/4-past/100+past/400+daysBefore[m-1]+d) - toUnix
	leapDay := m == 2 && d == 29 && y%4 == 0 && (y%100 != 0 || y%400 == 0)
	return count, d-1 < daysBefore[m]-daysBefore[m-1] || leapDay
}

// firstISOYear begins the two centuries that [ISO] reads.
const firstISOYear = 1900

// monthStarts has the days from 1970 to each month of those centuries, and to the next.
var monthStarts = func() (starts [200*12 + 1]int32) {
	for i := range uint(len(starts)) {
		count, _ := days(firstISOYear+i/12, i%12+1, 1)
		starts[i] = int32(count)
	}
	return starts
}()

// ISO is a quick way to the Wall of the spellings that programs write most:
// 2019-02-18, 2019-02-18 13:05:00 and 2019-02-18T13:05:00Z. It declines others, and
// years outside 1900 to 2099.
func ISO(text []byte) (wall int64, ok bool) {
	if len(text) != 10 && len(text) != 19 && (len(text) != 20 || text[19] != 'Z') {
		return 0, false
	}
	date, sound := pairs(binary.LittleEndian.Uint64(text[2:]), '-')
	year, month, day := date&0xff, date>>24&0xff-1, date>>48&0xff-1
	year += 100 * uint64(text[0]-'1') // since 1900
	century := binary.BigEndian.Uint16(text)
	i := 12*year + month
	if !sound || century != '1'<<8|'9' && century != '2'<<8|'0' || month >= 12 || i >= uint64(len(monthStarts)-1) ||
		day >= uint64(monthStarts[i+1]-monthStarts[i]) {
		return 0, false
	}
	wall = 86400 * (int64(monthStarts[i]) + int64(day))
	if len(text) == 10 {
		return wall, true
	}
	clock, sound := pairs(binary.LittleEndian.Uint64(text[11:]), ':')
	h, m, s := clock&0xff, clock>>24&0xff, clock>>48&0xff
	return wall + int64(3600*h+60*m+s), sound && h < 24 && m < 60 && s < 60 && (text[10] == ' ' || text[10] == 'T')
}

// pairs reads eight bytes such as 13:05:00 into bytes 0, 3 and 6.
func pairs(word, mark uint64) (values uint64, ok bool) {
	word ^= 0x3030003030003030 | mark*0x0000010000010000
	return 10*word + word>>8, (word+0x76767f76767f7676|word)&0x8080808080808080 == 0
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
