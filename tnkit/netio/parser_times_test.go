package netio

import (
	"math"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/text/table"
)

func TestWholeSecondsAgreeWithDivision(t *testing.T) {
	random := rng.New(1, 0)
	for _, tick := range []time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond} {
		perSecond := int64(time.Second / tick)
		ticks := []int64{0, -perSecond, math.MaxInt64, math.MinInt64}
		for range 1000 {
			whole := random.Int64N(min(lastUnix, math.MaxInt64/perSecond)) * perSecond
			ticks = append(ticks, whole, whole+1, whole-1)
		}
		for _, value := range ticks {
			column, out := table.Column{Kind: table.Timestamp, Tick: tick, Ints: []int64{value}}, []int64{0}
			seconds, nanos := column.Unix(0)
			want := nanos == 0 && 0 <= seconds && seconds <= lastUnix
			if read := wholeSeconds(&column, out, 0) == 1; read != want || read && out[0] != seconds {
				t.Fatalf("%d ticks of %v: read is %v, as %d seconds", value, tick, read, out[0])
			}
		}
	}
}
