package netio

import (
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

func (c heading) holdsTimes() bool { return isNumber(c.first()) || c.holdsDates() || c.holdsClocks() }

// holdsWrittenDates reports whether a column has dates that cannot be ids or amounts.
func (c heading) holdsWrittenDates() bool { return all(c.values, isDate) && !isNumber(c.first()) }

func (c heading) namesTime() bool {
	_, usual := usualNames()[when][c.bare]
	dated := (startWords.hasAny(c.words) || slices.Contains(c.words, "at")) && c.holdsWrittenDates()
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

func (c heading) namesDuration() bool {
	return strings.Contains(c.bare, "duration") || slices.Contains(c.words, "dur")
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
		if r != when {
			h[i] = heading{}
		}
	}
	return f.candidates(h, when)
}

var longPartNames = map[string]string{"day": "dayofmonth", "week": "weekofyear"}

// dateParts returns the columns over which a date is split, with the year as when.
// It returns nil unless there is a year and a part of the year.
func (h headingSet) dateParts() map[role]int {
	parts := map[role]int{}
	find := func(r role, name string, least, most int) bool {
		i := slices.IndexFunc(h, func(c heading) bool {
			named := c.bare == name || c.bare == "iso"+name || c.bare != "" && c.bare == longPartNames[name]
			return named && all(c.values, func(value string) bool {
				n, err := strconv.Atoi(value)
				return err == nil && least <= n && n <= most || r == month && isDate(value+" 2000")
			})
		})
		if i >= 0 {
			parts[r] = i
		}
		return i >= 0
	}
	switch {
	case !find(when, "year", 1000, 9999):
		return nil
	case find(month, "month", 1, 12) && find(dayOfMonth, "day", 1, 31):
		_ = find(hour, "hour", 0, 23) && find(minute, "minute", 0, 59)
	case find(week, "week", 0, 53):
		delete(parts, month)
	case len(parts) == 1 && !find(quarter, "quarter", 1, 4):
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

// holdsDays reports whether a column has dates without a time of day.
func (c heading) holdsDays() bool {
	date, orders, _ := datetext.Parse([]byte(c.first()), datetext.AnyOrder)
	return orders != 0 && !date.Clock
}

// clockOf returns the column with the time of day of a date, or −1. Its heading
// is the date's but for the words for time, or else the date's has no other words.
func (l *layout) clockOf(h headingSet, date int, end bool) int {
	subject := timeWords.without(h[date].words)
	suits := func(c heading) bool { return c.holdsClocks() && c.namesEnd() == end && !c.namesDuration() }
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
		if l.uses(i) || !c.holdsTimes() {
			continue
		}
		switch ends := c.namesEnd() || c.bare == "offset" && chosen.bare == "onset"; {
		case (ends || c.namesDuration()) && l.lasting():
		case ends:
			return mayLast(chosen, c, "end", "Until")
		case c.namesDuration():
			return mayLast(chosen, c, "length", "Duration")
		case c.namesTime() || c.holdsWrittenDates():
			if err := l.weighRival(chosen, c); err != nil {
				return err
			}
		}
	}
	return nil
}

func mayLast(start, other heading, what, field string) error {
	return fmt.Errorf("the column %q may give the %s of a link that starts at %q; set %s to %[1]q if links last, "+
		"or %[5]s to %[3]q if each row is an instant", other.text, what, start.text, option(field), option("Time"))
}

// weighRival compares the column that was taken as the time with another of times.
func (l *layout) weighRival(chosen, other heading) error {
	dated := chosen.holdsDates() || slices.Max(l.at[quarter:]) >= 0
	switch {
	case dated && !other.holdsDates(): // a part of the date, or a time elapsed
		return nil
	case dated && sameDays(chosen, other):
		if chosen.holdsDays() && !other.holdsDays() && l.at[clock] < 0 { // the other says more
			return rivalColumns(chosen, other, when)
		}
		return nil
	case !dated && other.holdsDates():
		return rivalColumns(chosen, other, when)
	case !dated && partWords.has(other.bare) && (partWords.has(chosen.bare) || other.bare == "day"):
		return fmt.Errorf("the time seems to be split over the columns %q and %q; join them in one, "+
			"or name the one to use with %s", chosen.text, other.text, option("Time"))
	case !chosen.generic() || dated && other.generic():
		return rivalColumns(chosen, other, when)
	}
	doubt.Add(l, "other_time_column", "The column %q was taken as the time, and %q was not used. Set %s to choose.",
		chosen.text, other.text, option("Time"))
	return nil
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
