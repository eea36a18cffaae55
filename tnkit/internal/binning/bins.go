package binning

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"time"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Bins are half-open stretches of time, end to end.
type Bins struct {
	Width
	// Times from Origin on and before End are kept. End may be moved into the last bin.
	Origin, End Instant
	Count       int
	Axis        temporal.Axis

	// starts has the start of each bin and the end of the last, if they differ in length.
	starts []int64
}

// Limits on a width, within which its multiples do not overflow.
const (
	longestDated      = 100 * 366 * Day
	longestFractional = 9e9
)

// Lay returns the bins that hold the times from first to last. If exact, the first
// bin begins at first, and otherwise at a multiple of the width. With a zone, times
// count from 1970, and days, weeks and months follow its calendar.
func Lay(w Width, first, last Instant, zone *time.Location, exact bool) (*Bins, error) {
	switch count := last.Minus(first).Float() / w.Length.Float(); {
	case count+2 > temporal.MaxSnapshots:
		return nil, fmt.Errorf("%w: that makes %.0f snapshots, over the limit of %d",
			limit.ErrTooLarge, count, temporal.MaxSnapshots)
	case zone != nil && w.Length.Seconds > longestDated:
		return nil, errors.New("a bin can be at most 100 years when the times are dates")
	case w.Length.Nanos != 0 && w.Length.Seconds >= longestFractional:
		return nil, errors.New("a bin must be a whole number when it is so large")
	case zone == nil && w.Months > 0:
		return nil, errors.New("months need dates; use a width such as 30d")
	}
	b := &Bins{Width: w, Origin: first, Axis: w.Axis()}
	if zone != nil && w.Calendar() {
		return b, b.followCalendar(zone, last, exact)
	}
	if !exact {
		b.Origin = floorTo(first, w.Length)
	}
	b.Count = int(b.widthsTo(last)) + 1
	count := int64(b.Count)
	b.End = b.Origin.Plus(normal(count*w.Length.Seconds, count*int64(w.Length.Nanos)))
	if zone != nil {
		b.Axis.Origin = b.Origin.In(zone)
	} else {
		b.Axis.Start = b.Origin.Float() / float64(Seconds(w.Unit))
	}
	return b, nil
}

// Numbered returns the bins in which a time is the number of its snapshot.
func Numbered(count int, axis temporal.Axis) *Bins {
	one := Width{Length: Instant{Seconds: 1}}
	return &Bins{Width: one, End: Instant{Seconds: int64(count)}, Count: count, Axis: axis}
}

// followCalendar makes bins of days, weeks or months that hold Origin and last.
func (b *Bins) followCalendar(zone *time.Location, last Instant, exact bool) error {
	const shortestMonth = 28
	if !exact {
		b.Origin = StartOfDay(b.firstDay(b.Origin.In(zone)), zone)
	} else if b.Months > 0 && b.Origin.In(zone).Day() > shortestMonth || b.Origin.Nanos != 0 {
		return errors.New("bins that follow the calendar must start on a whole second, " +
			"and months on a day that every month has")
	}
	b.Axis.Origin = b.Origin.In(zone)
	for t := 0; t == 0 || b.starts[t-1] <= last.Seconds; t++ {
		b.starts = append(b.starts, b.Axis.Date(t).Unix())
	}
	b.Count = len(b.starts) - 1
	b.End = Instant{Seconds: b.starts[b.Count]}
	if zone == time.UTC && b.Months == 0 {
		b.starts = nil
	}
	return nil
}

// firstDay returns the midnight, as a clock reads it, that opens the bin of a date.
func (w Width) firstDay(date time.Time) int64 {
	year, month, day := date.Date()
	if w.Months > 0 {
		index := (12*year + int(month) - 1) / w.Months * w.Months
		return time.Date(index/12, time.Month(index%12+1), 1, 0, 0, 0, 0, time.UTC).Unix()
	}
	var base int64
	if w.Unit == temporal.Week {
		base = 4 * Day // the first Monday of 1970
	}
	midnight := time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix()
	return floorDiv(midnight-base, w.Length.Seconds)*w.Length.Seconds + base
}

// StartOfDay returns the first instant of the day whose midnight reads wall, in
// seconds since 1970. Where clocks change at midnight, that is the earlier of two
// midnights, or the moment of the change if there was none.
func StartOfDay(wall int64, zone *time.Location) Instant {
	eve := time.Unix(wall-Day, 0).In(zone)
	_, offset := eve.Zone()
	_, change := eve.ZoneBounds()
	if start := wall - int64(offset); change.IsZero() || start < change.Unix() {
		return Instant{Seconds: start}
	}
	_, offset = change.Zone()
	return Instant{Seconds: max(change.Unix(), wall-int64(offset))}
}

// floorTo returns the greatest multiple of length that is not after t.
func floorTo(t, length Instant) Instant {
	nanos := func(a Instant) *big.Int {
		n := big.NewInt(a.Seconds)
		return n.Add(n.Mul(n, big.NewInt(Billion)), big.NewInt(int64(a.Nanos)))
	}
	rest := new(big.Int).Mod(nanos(t), nanos(length))
	seconds, fraction := new(big.Int).DivMod(rest, big.NewInt(Billion), new(big.Int))
	return t.Minus(Instant{seconds.Int64(), int32(fraction.Int64())})
}

// widthsTo returns how many whole widths lie between the origin and t.
func (b *Bins) widthsTo(t Instant) int64 {
	d := t.Minus(b.Origin)
	if b.Length.Nanos == 0 {
		return d.Seconds / b.Length.Seconds
	}
	high, low := bits.Mul64(uint64(d.Seconds), Billion)
	low, carry := bits.Add64(low, uint64(d.Nanos), 0)
	quotient, _ := bits.Div64(high+carry, low, uint64(b.Length.Seconds)*Billion+uint64(b.Length.Nanos))
	return int64(quotient)
}

// index returns the bin of a time, or −1 if the time is not kept.
func (b *Bins) index(t Instant) int32 {
	if t.Before(b.Origin) || !t.Before(b.End) {
		return -1
	}
	i := b.widthsTo(t)
	if b.starts != nil {
		i = min(i, int64(b.Count-1))
		for t.Seconds < b.starts[i] {
			i--
		}
		for t.Seconds >= b.starts[i+1] {
			i++
		}
	}
	return int32(i)
}

// indexAll is index for a column of times. It reports whether all are kept.
func (b *Bins) indexAll(times Times, bins []int32) bool {
	var signs int32
	span, length := uint64(b.End.Seconds-b.Origin.Seconds), uint64(b.Length.Seconds)
	whole := times.Nanos == nil && b.Length.Nanos == 0 && b.Origin.Nanos == 0 && b.End.Nanos == 0
	if !whole || b.starts != nil || max(span, length) > math.MaxUint32 {
		for i := range bins {
			bins[i] = b.index(times.At(i))
			signs |= bins[i]
		}
		return signs >= 0
	}
	// For numbers of 32 bits, ⌊(n+1)·r / 2⁶⁴⌋ is exactly n/d if r is ⌊(2⁶⁴−1)/d⌋, and
	// a multiplication is several times faster than a division.
	origin, reciprocal := b.Origin.Seconds, math.MaxUint64/length
	for i, seconds := range times.Seconds[:len(bins)] {
		since := uint64(seconds - origin)
		bin, _ := bits.Mul64(since+1, reciprocal)
		if bins[i] = int32(bin); since >= span {
			bins[i], signs = -1, -1
		}
	}
	return signs >= 0
}
