package netio

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
)

// first returns a column's first value, or nothing.
func (c heading) first() string { return strings.Join(c.values[:min(1, len(c.values))], "") }

func (c heading) holdsClocks() bool { return isClock(c.first()) }

func (c heading) holdsDates() bool { return isDated(c.first()) }

func (c heading) holdsTimes() bool { return isTime(c.first()) }

func isTime(value string) bool { return isNumber(value) || isDate(value) || isClock(value) }

// holdsWrittenDates reports whether a column has dates that cannot be ids or amounts.
func (c heading) holdsWrittenDates() bool { return all(c.values, isDate) && !isNumber(c.first()) }

func (c heading) namesTime() bool {
	_, usual := usualNames()[when][c.bare]
	dated := (startWords + " departure at").hasAny(c.words) && c.holdsWrittenDates()
	return usual || dated || timeWords.hasAny(c.words) || c.namesBound(startWords)
}

func (c heading) namesEnd() bool {
	return c.namesBound(endWords) || endWords.hasAny(c.words) && (timeWords.hasAny(c.words) || c.holdsWrittenDates())
}

// namesBound reports whether a heading is a word for a start or an end, perhaps with
// a t or a unit beside it. "From" and "to" alone are nodes.
func (c heading) namesBound(bound vocabulary) bool {
	const beside vocabulary = "t s ms sec frame step"
	rest := beside.without(c.words)
	return len(rest) == 1 && bound.has(rest[0]) && c.bare != "from" && c.bare != "to" && c.bare != "first"
}

// mayNameEnd reports whether a heading such as expiry_date or last_seen is an end
// beside another time. On its own it may be the time.
func (c heading) mayNameEnd() bool {
	const endings vocabulary = "last expiry expires expiration discharge discharged exit return returned dropoff " +
		"checkout closed termination terminated dissolved"
	rest := (timeWords + " t seen at on of").without(c.words)
	timed := len(rest) < len(c.words) || c.holdsWrittenDates()
	return timed && len(rest) == 1 && endings.has(rest[0])
}

// lengthUnits are the units in which lengths of time are counted.
const lengthUnits vocabulary = "secs seconds mins minutes hrs hours days nights weeks months years"

// namesDuration reports whether a heading is such as duration, call_length or days.
// A length alone may be that of a road or a message.
func (c heading) namesDuration() bool {
	const lasting vocabulary = "call contact stay visit talk spell session"
	rest := (lasting + " n of in").without(c.words)
	measured := (lasting + " " + lengthUnits + " time s sec min").hasAny(c.words)
	return strings.Contains(c.bare, "duration") || slices.Contains(c.words, "dur") ||
		slices.Contains(c.words, "length") && measured || all(rest, lengthUnits.has)
}

// dividesTime reports whether a heading is a part of a date or a count of time that
// would not be taken for the time on its own, as doy and secs_since_start are.
func (c heading) dividesTime() bool {
	return (lengthUnits + " yr wk qtr doy dow weekday epiweek season sec hr").hasAny(c.words)
}

// describesNode reports whether a heading is such as birth_year or age_days.
func (c heading) describesNode() bool { return vocabulary("age birth born dob").hasAny(c.words) }

// namesEvent reports whether a heading speaks of the contact or the movement itself.
func (c heading) namesEvent() bool {
	const events = tripWords + " departed arrived movement move shipment ship shipped transport transfer delivery " +
		"delivered sent received event contact transaction start"
	return events.hasAny(c.words)
}

// generic reports whether a heading says that it is the time, and not of what.
func (c heading) generic() bool {
	k, usual := usualNames()[when][c.bare]
	return usual && k != qualifiedName && k != loneWord && (!partWords.has(c.bare) || c.holdsDates())
}

// timeCandidates returns the columns that suit the time best, and their rank. A date
// goes before a time of day, and a year before the other parts of a date.
func (f finder) timeCandidates(h headingSet) ([]int, rank) {
	h = slices.Clone(h)
	parts := h.dateParts()
	dated := parts != nil || slices.ContainsFunc(h, func(c heading) bool { return c.namesTime() && c.holdsDates() })
	for i, c := range h {
		if dated && c.holdsClocks() {
			h[i] = heading{}
		}
	}
	for r, i := range parts {
		if h[i] = (heading{}); r == when {
			h[i] = heading{text: "year", bare: "year", words: []string{"year"}}
		}
	}
	return f.candidates(h, when)
}

// partNames are the headings of the parts of a date.
var partNames = [roles]vocabulary{
	when: "year isoyear yr yyyy", quarter: "quarter qtr", month: "month mon monthno monthnumber",
	week: "week isoweek wk weekofyear weekno weeknr weeknum weeknumber", dayOfMonth: "day dayofmonth",
	hour: "hour hourofday hr", minute: "minute",
}

// partRanges are the least and the greatest number of each part of a date.
var partRanges = [roles][2]int{
	when: {1000, 9999}, quarter: {1, 4}, month: {1, 12}, week: {0, 53}, dayOfMonth: {1, 31},
	hour: {0, 23}, minute: {0, 59},
}

// partLetters may stand before a part of a date, as in Q4.
var partLetters = [roles]string{quarter: "Q", week: "W"}

// part returns the column that holds a part of a date, or −1.
func (h headingSet) part(r role) int {
	return slices.IndexFunc(h, func(c heading) bool {
		return partNames[r].has(c.bare) && all(c.values, func(value string) bool {
			n, err := strconv.Atoi(strings.TrimPrefix(value, partLetters[r]))
			return err == nil && partRanges[r][0] <= n && n <= partRanges[r][1] || r == month && isDate(value+" 2000")
		})
	})
}

// dateParts returns the columns over which a date is split, with the year as when.
// It returns nil unless there is a year and a part of the year.
func (h headingSet) dateParts() map[role]int {
	parts := map[role]int{}
	find := func(r role) bool {
		i := h.part(r)
		if i >= 0 {
			parts[r] = i
		}
		return i >= 0
	}
	switch {
	case !find(when):
		return nil
	case find(month) && find(dayOfMonth):
		_ = find(hour) && find(minute)
	case find(week):
		delete(parts, month)
	case len(parts) == 1 && !find(quarter):
		return nil
	}
	return parts
}

// joinParts gives roles to all parts of a date if one was taken as the time. A user
// who names the year, or the month, gets no finer part.
func (l *layout) joinParts(h headingSet, given bool) {
	parts := h.dateParts()
	finest := role(-1)
	for r, i := range parts {
		if i == l.at[when] {
			finest = r
		}
	}
	for r, i := range parts {
		if finest >= 0 && (!given || r <= finest) {
			l.at[r] = i
		}
	}
}

// joinClocks gives the dates their times of day, and times of day their date.
func (l *layout) joinClocks(h headingSet) {
	if h[l.at[when]].holdsClocks() {
		date := l.firstUnused(h, func(c heading) bool {
			return isDate(c.first()) && (c.namesTime() || c.holdsWrittenDates()) && !c.namesEnd()
		})
		if date >= 0 {
			l.at[when], l.at[clock] = date, l.at[when]
		}
	} else if l.at[hour] < 0 && (l.at[dayOfMonth] >= 0 || h[l.at[when]].holdsDays()) {
		l.at[clock] = l.clockOf(h, l.at[when], false)
	}
	switch end := l.at[until]; {
	case end < 0:
	case h[end].holdsDays():
		l.at[untilClock] = l.clockOf(h, end, true)
	case h[end].holdsClocks() && isDate(h[l.at[when]].first()):
		l.at[untilClock] = end
		l.at[until] = l.firstUnused(h, func(c heading) bool { return c.namesEnd() && c.holdsDays() })
		if l.at[until] < 0 {
			l.at[until] = l.at[when]
		}
	}
}

// joinHours gives dates the columns of their hour and minute.
func (l *layout) joinHours(h headingSet) {
	if i := h.part(hour); i >= 0 && !l.uses(i) && l.at[clock] < 0 && h[l.at[when]].holdsDays() {
		l.at[hour], l.at[minute] = i, h.part(minute)
	}
}

// holdsDays reports whether a column has dates without a time of day.
func (c heading) holdsDays() bool {
	date, orders, _ := datetext.Parse([]byte(c.first()), datetext.AnyOrder)
	return orders != 0 && !date.Clock
}

// clockOf returns the column with the time of day of a date, or −1. Its heading
// is the date's but for the words for time, or else the date's has no other words.
func (l *layout) clockOf(h headingSet, date int, end bool) int {
	subject := timeWords.without(h[date].words)
	suits := func(c heading) bool {
		return c.holdsClocks() && c.namesEnd() == end && !c.namesDuration() && !slices.Contains(c.words, "elapsed")
	}
	if i := l.firstUnused(h, func(c heading) bool {
		return suits(c) && slices.Equal(timeWords.without(c.words), subject)
	}); i >= 0 {
		return i
	}
	return l.firstUnused(h, func(c heading) bool {
		return suits(c) && c.namesTime() && (len(subject) == 0 || c.generic())
	})
}

// checkOtherTimes refuses a choice of the time while an unused column could as well
// be the time, or says that links last.
func (l *layout) checkOtherTimes(h headingSet) error {
	chosen := h[l.at[when]]
	for i, c := range h {
		ends := c.namesEnd() || c.mayNameEnd() || c.bare == "offset" && chosen.bare == "onset"
		// The first links may not have ended yet.
		mayHoldTimes := c.values == nil || slices.ContainsFunc(c.values, isTime)
		switch {
		case l.uses(i) || (ends || c.namesDuration()) && l.lasting():
		case ends && mayHoldTimes:
			return mayLast(chosen, c, "end", "Until")
		case l.splitsTime(chosen, c):
			return fmt.Errorf("the time seems to be split over the columns %q and %q; join them in one, "+
				"or name the one to use with %s", chosen.text, c.text, option("Time"))
		case c.namesDuration() && (mayHoldTimes || c.first()[0]-'0' <= 9): // such as 90s or "2 days"
			return mayLast(chosen, c, "length", "Duration")
		case c.holdsTimes() && c.namesTime() && !c.describesNode() || c.holdsWrittenDates():
			if err := l.weighRival(chosen, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// dated reports whether the column that was taken as the time gives dates.
func (l *layout) dated(chosen heading) bool {
	return chosen.holdsDates() || slices.Max(l.at[quarter:]) >= 0
}

// splitsTime reports whether two columns are parts of one time that cannot be joined,
// as a week and a day are, or a weekday and a time of day.
func (l *layout) splitsTime(chosen, other heading) bool {
	if l.dated(chosen) || other.values == nil || other.holdsDates() || other.describesNode() {
		return false
	}
	if chosen.holdsClocks() {
		return vocabulary("day weekday dayofweek dow").has(other.bare)
	}
	if partWords.has(chosen.bare) {
		return partWords.has(other.bare) || other.dividesTime() && other.holdsTimes() && !other.namesDuration()
	}
	return other.bare == "day" && other.holdsTimes()
}

func mayLast(start, other heading, what, field string) error {
	return fmt.Errorf("the column %q may give the %s of a link that starts at %q; set %s to %[1]q if links last, "+
		"or %[5]s to %[3]q if each row is an instant", other.text, what, start.text, option(field), option("Time"))
}

// weighRival compares the column that was taken as the time with another of times.
func (l *layout) weighRival(chosen, other heading) error {
	dated := l.dated(chosen)
	switch {
	case dated && !other.holdsDates(): // a part of the date, or a time elapsed
		return nil
	case dated && sameDays(chosen, other):
		if chosen.holdsDays() && !other.holdsDays() && l.at[clock] < 0 { // the other says more
			return rivalColumns(chosen, other, when)
		}
		return nil
	case !dated && other.holdsDates() && !other.describesNode():
		return rivalColumns(chosen, other, when)
	case other.describesNode():
	case !chosen.generic() || other.namesEvent() || other.generic() && (dated || !sameOrder(chosen, other)):
		return rivalColumns(chosen, other, when)
	}
	doubt.Add(l, "other_time_column", "The column %q was taken as the time, and %q was not used. Set %s to choose.",
		chosen.text, other.text, option("Time"))
	return nil
}

// sameOrder reports whether no two neighbouring rows are in one order by one column
// of numbers and in the opposite order by the other.
func sameOrder(a, b heading) bool {
	step := func(c heading, i int) int {
		before, _ := delimited.LikelyPoint.Float([]byte(c.values[i-1])) // anything else is 0
		now, _ := delimited.LikelyPoint.Float([]byte(c.values[i]))
		return cmp.Compare(now, before)
	}
	for i := 1; i < min(len(a.values), len(b.values)); i++ {
		if step(a, i)*step(b, i) < 0 {
			return false
		}
	}
	return true
}

// sameDays reports whether two columns of dates or Unix times agree on the day in
// all rows, in some order of day and month. Unix times may be a day off local dates.
func sameDays(a, b heading) bool {
	dayOf := func(value string, order datetext.Order) (day, slack int64) {
		if date, _, err := datetext.Parse([]byte(value), order); err == nil {
			return date.Wall / binning.Day, 0
		}
		t, _ := binning.ParseInstant([]byte(value), delimited.LikelyPoint) // anything else is day 0
		return t.Seconds / binning.Day, 1
	}
	orders := []datetext.Order{datetext.DayFirst, datetext.MonthFirst, datetext.YearFirst}
	return slices.ContainsFunc(orders, func(order datetext.Order) bool {
		return slices.EqualFunc(a.values, b.values, func(x, y string) bool {
			dayX, slackX := dayOf(x, order)
			dayY, slackY := dayOf(y, order)
			return max(dayX-dayY, dayY-dayX) <= slackX^slackY
		})
	})
}
