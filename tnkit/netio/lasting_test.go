package netio

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

func TestLinksThatLast(t *testing.T) {
	checkReadings(t, []reading{
		{"onset,terminus,tail,head,duration|0,2,a,b,2|1,1,b,c,0", Options{}, "[0 a>b 1; 1 a>b 1; 1 b>c 1]"},
		{"onset,terminus,tail,head|0,2,a,b", Options{Time: "onset"}, "[0 a>b 1]"},
		{
			"onset,terminus,tail,head|-Inf,1,a,b|0,Inf,b,c|2,2,c,a",
			Options{},
			"[0 a>b 1; 0 b>c 1; 1 b>c 1; 2 b>c 1; 2 c>a 1]",
		},
		{"u,v,start,end|a,b,0,3", Options{}, "--until"},
		{"u,v,t_start,t_end|a,b,0,3", Options{}, "--until"},
		{"u,v,started_at,ended_at|a,b,2019-02-08 10:00,2019-02-08 11:00", Options{}, "--until"},
		{"u,v,starttime,tripduration|a,b,2019-02-08 10:00,60", Options{}, "--duration"},
		{"u,v,time,duration|a,b,1,60", Options{Weight: "duration"}, "[1 a>b 60]"},
		{"u,v,start,end,w|a,b,0,9,2", Options{Until: "end", Bin: "2", Start: "3", End: "6"}, "[3 a>b 2; 5 a>b 2]"},
		{"u,v,start,end|a,b,0,|a,c,2,3", Options{Until: "end"}, "[0 a>b 1; 1 a>b 1; 2 a>b 1; 2 a>c 1]|open_ends"},
		{"u,v,start,end|a,b,0,", Options{Until: "end", Bin: "1", Start: "5", End: "7"}, "[5 a>b 1; 6 a>b 1]"},
		{"u,v,start,end|a,b,5,3", Options{Until: "end"}, `line 2, column 4: the until "3" is before the start, 5`},
		{"u,v,t,d|a,b,5,-1", Options{Duration: "d"}, "line 2, column 4|negative"},
		{"u,v,date,stay|a,b,2019-02-08,2", Options{Duration: "stay"}, "in what unit|--time-unit"},
		{"u,v,date,stay|a,b,2019-02-08,2", Options{Duration: "stay", TimeUnit: "d"}, "2/2/2"},
		{
			"u,v,date,duration (days)|a,b,2019-03-31,1",
			Options{Duration: "duration (days)", Zone: "Europe/Amsterdam"},
			"2/1/1",
		},
		{
			"u,v,time,length|a,b,2019-02-08 10:30,1:30:00|a,c,2019-02-08 10:30,91m",
			Options{Duration: "length", Bin: "1h"},
			"3/3/5",
		},
		{"date,start_time,end_time,u,v|2019-02-08,23:30,0:30,a,b", Options{Until: "end_time", Bin: "1h"},
			"[2019-02-08 23:00 a>b 1; 2019-02-09 00:00 a>b 1]"},
		{"start_date,start_time,end_date,end_time,u,v|2019-02-08,23:30,2019-02-09,0:30,a,b",
			Options{Until: "end_date", Bin: "1h"}, "2/2/2"},
		{"u,v,onset,terminus|a,b,5,15|a,c,15,35", Options{Bin: "10"}, "3/4/5|straddled_bins|Start (--start) to 5"},
		{"u,v,onset,terminus|a,b,5,15|a,c,15,35", Options{}, "3/3/3|doubts []"},
		{"0 2 a b", Options{Columns: "time,until,source,target", Bin: "1"}, "2/2/2"},
		{"% asym dynamic|1 2 +1 0|1 2 +1 1|1 2 -1 2|1 2 1 2|2 1 -1 2|1 2 -1 3|1 2 1 4", Options{},
			"[0 1>2 1; 1 1>2 1; 2 1>2 1; 4 1>2 1]|stray_removals"},
	})
}

// Loading, and binning the log, must both give what a test of each row against each bin gives.
func TestLastingLinksAgreeWithANaiveOverlap(t *testing.T) {
	const width = 7
	random, want := rng.New(8, 0), map[string]float64{}
	var text strings.Builder
	text.WriteString("u,v,onset,terminus,w\n")
	for range 2000 {
		from, to, start, w := random.IntN(9), random.IntN(9), random.IntN(200)-50, 1+random.IntN(3)
		end := start + random.IntN(3)*random.IntN(20)
		fmt.Fprintf(&text, "%d,%d,%d,%d,%d\n", from, to, start, end, w)
		for bin := -70; bin < 250; bin += width {
			if start < bin+width && (end > bin || start >= bin) {
				want[fmt.Sprintf("%d %d>%d", bin, from, to)] += float64(w)
			}
		}
	}
	record := testutil.Must(ReadRecord(t.Context(), strings.NewReader(text.String()), Options{Bin: fmt.Sprint(width)}))
	net, got := record.Network, map[string]float64{}
	for k := range net.Len() {
		for link, w := range net.Snapshot(k).Edges() {
			got[fmt.Sprintf("%s %d>%d", net.Axis().Label(k), link.From, link.To)] = w
		}
	}
	log := testutil.Must(record.Events(t.Context()))
	if !maps.Equal(got, want) || log.Len() != 2000 || !testutil.Must(log.Bin(fmt.Sprint(width))).Equal(net) {
		t.Errorf("%d links, want %d; the log has %d rows", len(got), len(want), log.Len())
	}
}
