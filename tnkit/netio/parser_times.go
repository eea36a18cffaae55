package netio

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
)

func (p *parser) readStarts(b *table.Batch, c *binning.Chunk, seen *tally) (err error) {
	if c.Start, err = p.readTimes(b, when); err == nil {
		seen.starts = p.extent(b, c.Start, when)
	}
	return err
}

// neverEnds is the start of the year 9999, whose dates databases use for no end.
const neverEnds = 253370764800

// readEnds reads the ends or the durations of links that last.
func (p *parser) readEnds(b *table.Batch, c *binning.Chunk, seen *tally) (err error) {
	if !p.lasting() || c.Start.Seconds == nil {
		return nil
	}
	r := until
	if p.slot[duration] >= 0 {
		r = duration
		c.End, err = p.addDurations(b, c.Start)
	} else {
		c.End, err = p.readTimes(b, until)
	}
	if err != nil {
		return err
	}
	for row := range b.Rows {
		start, end := c.Start.At(row), c.End.At(row)
		if end.Before(start) && (p.at[until] == p.at[when] || p.day != "" || p.times.kind == clocks) {
			end = after(end, instant{Seconds: day}, day*billion, p.times.zone) // a time of day past midnight
			c.End.Set(row, end)
		}
		if p.times.hasDates() && end.Seconds >= neverEnds {
			end = binning.Forever
			c.End.Set(row, end)
		}
		if end.Before(start) {
			cause := fmt.Errorf("is before the start, %s", p.timeText(b, when, row))
			return p.cellFault(b, row, r, string(p.timeText(b, r, row)), cause)
		} else if end.Open() {
			seen.endless++
		}
	}
	seen.ends = p.extent(b, c.End, r)
	return nil
}

// addDurations returns the ends of links. One without a duration is an instant.
func (p *parser) addDurations(b *table.Batch, starts binning.Times) (binning.Times, error) {
	ends, mark := binning.Times{Seconds: p.timeSlab.Take(b.Rows)}, markOf(p.column(b, duration), p.mark)
	zone := time.UTC
	if p.times.hasDates() {
		zone = p.times.zone
	}
	for row := range b.Rows {
		end := starts.At(row)
		if cell := p.cell(b, duration, row); len(cell) > 0 && (cell[0]-'0' <= 9 || !isMissing(string(cell))) {
			length, err := p.parseDuration(cell, mark)
			if end = after(end, length, p.durationUnit, zone); err == nil && end.Seconds >= binning.MaxSeconds {
				err = binning.ErrNotTime
			}
			if err != nil {
				return ends, p.cellFault(b, row, duration, string(cell), err)
			}
		}
		ends.Set(row, end)
	}
	return ends, nil
}

// readTimes reads the starts or the ends of a batch. It returns nothing with an error.
func (p *parser) readTimes(b *table.Batch, r role) (binning.Times, error) {
	c, times := p.column(b, r), binning.Times{Seconds: p.timeSlab.Take(b.Rows)}
	p.timer.mark = markOf(c, p.times.mark)
	quick := !p.composed(r) && !slices.Contains(c.Null, true)
	for row := 0; row < b.Rows; row++ {
		if quick {
			if row = p.readPlainTimes(c, &times, row); row == b.Rows {
				break
			}
		}
		t, err := p.readTime(b, r, row)
		if err != nil {
			return binning.Times{}, err
		}
		times.Set(row, t)
	}
	return times, nil
}

// readPlainTimes reads the times that programs write most, from the given row on:
// whole numbers, timestamps and ISO dates. It returns the first row that it leaves.
func (p *parser) readPlainTimes(c *table.Column, times *binning.Times, row int) int {
	out, timer := times.Seconds, &p.timer
	switch {
	case c.Kind == table.Integer && timer.kind == numbers:
		return scaleIntegers(c.Ints, timer.unit, times, row)
	case c.Kind == table.Timestamp && timer.kind == dates:
		if timer.clock && c.Tick <= time.Second && (c.UTC || timer.local.found() && timer.zone == time.UTC) {
			row = wholeSeconds(c, out, row)
		}
		for ; row < len(out); row++ {
			wall, nanos := c.Unix(row)
			seconds, ok := timer.quickly(wall, c.UTC && c.Tick <= time.Second)
			if !ok || max(wall, -wall) > 4*lastUnix || nanos != 0 && !timer.clock {
				break
			}
			times.Set(row, instant{Seconds: seconds, Nanos: int32(nanos)})
		}
	case c.Kind == table.Text && timer.kind == dates:
		for ; row < len(out); row++ {
			entry := row
			if c.Codes != nil {
				entry = int(c.Codes[row])
			}
			text := c.Entry(entry)
			wall, ok := datetext.ISO(text)
			if !ok {
				break
			}
			if out[row], ok = timer.quickly(wall, text[len(text)-1] == 'Z'); !ok {
				break
			}
		}
	}
	return row
}

// wholeSeconds reads timestamps in UTC from the given row on, while they are whole
// seconds after 1970. It returns the first row that it leaves.
func wholeSeconds(c *table.Column, out []int64, row int) int {
	perSecond, tick, ticks := int64(time.Second/c.Tick), c.Tick.Seconds(), c.Ints[:len(out)]
	for ; row < len(out); row++ {
		// A rounded product, which is then checked, is several times quicker than a division.
		seconds := int64(float64(ticks[row])*tick + 0.5)
		if seconds*perSecond != ticks[row] || uint64(seconds) > lastUnix {
			break
		}
		out[row] = seconds
	}
	return row
}

func scaleIntegers(values []int64, unit int64, times *binning.Times, row int) int {
	out := times.Seconds
	fits := func(value int64) bool { return uint64(value+binning.MaxSeconds-1) < 2*binning.MaxSeconds-1 }
	if unit == 0 || unit == billion {
		for values = values[:len(out)]; row < len(out) && fits(values[row]); row++ {
			out[row] = values[row]
		}
		return row
	}
	for ; row < len(out) && fits(values[row]); row++ {
		t, ok := instant{Seconds: values[row]}.Times(unit)
		if !ok {
			break
		}
		times.Set(row, t)
	}
	return row
}

// openEnds are the words for the end of a link that has not ended.
const openEnds vocabulary = "inf infinity present ongoing current open"

// readTime reads any one start or end. A lasting link may lack either.
func (p *parser) readTime(b *table.Batch, r role, row int) (instant, error) {
	text := p.timeText(b, r, row)
	t, err := p.timer.read(text, p.place(b, row))
	switch {
	case err == nil:
		return t, nil
	case r == until && (isMissing(string(text)) || openEnds.has(fold(string(text)))):
		return binning.Forever, nil
	case r == when && p.slot[until] >= 0 && (len(text) == 0 || string(text) == "-Inf" || string(text) == "-inf"):
		return binning.Always, nil
	case errors.Is(err, datetext.ErrNotDate) && b.Number(row) == p.first.number && !p.composed(r):
		err = errors.New("is neither a number nor a date")
	}
	return t, p.cellFault(b, row, r, string(text), err)
}

// composed reports whether a time is put together from more than its own column.
func (p *parser) composed(r role) bool {
	if r == until {
		return p.slot[untilClock] >= 0 || p.day != ""
	}
	return r == when && (p.slot[clock] >= 0 || slices.Max(p.slot[quarter:]) >= 0 || p.day != "")
}

// partMarks stand before each part in a date such as 2019-02-18 13:05 or 2019-W08.
var partMarks = [roles]string{quarter: "-Q", month: "-", week: "-W", dayOfMonth: "-", hour: " ", minute: ":"}

// timeText returns a row's start, end or duration as one text, which holds until
// the next call.
func (p *parser) timeText(b *table.Batch, r role, row int) []byte {
	if p.timeless {
		p.stamp = append(p.stamp[:0], p.day...)
		return p.stamp
	}
	cell := p.cell(b, r, row)
	if !p.composed(r) || len(cell) == 0 {
		return cell
	}
	text := p.stamp[:0]
	if p.day != "" {
		text = append(append(text, p.day...), ' ')
	}
	text = append(text, cell...)
	for part := quarter; part < roles && r == when; part++ {
		if p.slot[part] < 0 {
			continue
		}
		cell = bytes.TrimPrefix(p.cell(b, part, row), []byte(partLetters[part]))
		if text = append(text, partMarks[part]...); len(cell) == 1 {
			text = append(text, '0')
		}
		text = append(text, cell...)
		if part == hour && p.slot[minute] < 0 {
			text = append(text, ":00"...)
		}
	}
	timeOfDay := clock
	if r == until {
		timeOfDay = untilClock
	}
	if cell = p.cell(b, timeOfDay, row); len(cell) > 0 {
		text = append(append(text, ' '), cell...)
	} else if r == until && p.at[until] == p.at[when] {
		return nil
	}
	p.stamp = text
	return text
}

// extent finds the earliest and the latest of a batch's times that are not open.
func (p *parser) extent(b *table.Batch, times binning.Times, r role) extent {
	soonest, latest := extremes(times)
	if soonest < 0 {
		return extent{}
	}
	locate := func(row int) moment {
		text := string(p.timeText(b, r, row))
		if r == duration {
			text = fmt.Sprintf("%s + %s", p.timeText(b, when, row), text)
		}
		return moment{times.At(row), p.place(b, row), text}
	}
	return extent{locate(soonest), locate(latest)}
}

// extremes returns the first rows with the earliest and the latest time that is not
// open, or −1.
func extremes(times binning.Times) (soonest, latest int) {
	if seconds := times.Seconds; times.Nanos == nil { // as nearly always
		least, most := seconds[0], seconds[0]
		for row, second := range seconds {
			if second < least {
				soonest, least = row, second
			} else if second > most {
				latest, most = row, second
			}
		}
		if least != binning.Always.Seconds && most != binning.Forever.Seconds {
			return soonest, latest
		}
	}
	soonest, latest = -1, -1
	least, most := binning.Forever, binning.Always
	for row := range times.Seconds {
		t := times.At(row)
		if t.Before(least) && !t.Open() {
			soonest, least = row, t
		}
		if most.Before(t) && !t.Open() {
			latest, most = row, t
		}
	}
	return soonest, latest
}
