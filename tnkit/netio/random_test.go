package netio

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

// Files of several blocks, by every route through the reader and with any number
// of workers, must give what a map of sums gives.
func TestLargeFilesAgreeWithAMap(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for i, c := range []struct {
		label, separator string
		scale            int
		o                Options
	}{
		{"%d", ",", 1, Options{Bin: "100"}},
		{"%d", " ", 1, Options{Bin: "100", TimeUnit: "ms", Undirected: true}},
		{"%d", "\t", 1_000_003, Options{Bin: "100"}},
		{"%04d", ", ", 1, Options{Bin: "100"}},
		{"F%d", ";", 977, Options{Bin: "100", Undirected: true}},
		{"a long name, no. %d", ",", 1, Options{Bin: "100"}},
	} {
		runtime.GOMAXPROCS(1 + i%3)
		type entry struct {
			t        int
			from, to string
		}
		random, want := rng.New(2, uint64(i)), map[entry]float64{}
		text := bytes.NewBufferString(swap(header, ",", c.separator))
		for range 50_000 {
			time, w := random.IntN(3000), random.IntN(3)
			from, to := fmt.Sprintf(c.label, c.scale*random.IntN(60)), fmt.Sprintf(c.label, c.scale*random.IntN(2000))
			fields := []string{fmt.Sprint(time), from, to, fmt.Sprint(w)}
			if strings.Contains(from, ",") {
				fields[1], fields[2] = `"`+from+`"`, `"`+to+`"`
			}
			text.WriteString(strings.Join(fields, c.separator) + "\n")
			if c.o.Undirected {
				from, to = min(from, to), max(from, to)
			}
			want[entry{time / 100, from, to}] += float64(w)
		}
		net, report := read(t, text.String(), c.o)
		got := map[entry]float64{}
		for k := range net.Len() {
			for l, w := range net.Snapshot(k).Edges() {
				from, to := net.Label(int(l.From)), net.Label(int(l.To))
				if c.o.Undirected {
					from, to = min(from, to), max(from, to)
				}
				got[entry{k, from, to}] = w
			}
		}
		if !maps.Equal(got, want) || report.Rows != 50_000 || report.Edges != len(want) || report.First != "0" ||
			report.Last != "2999" {
			t.Errorf("labels %q: %d links, want %d; report %+v", c.label, len(got), len(want), report)
		}
		text.WriteString(swap("x,1,2,1\n", ",", c.separator))
		_ = refuses(t, text.String()+text.String(), c.o, "line 50002, column 1")
	}
}

// A tab at the end of each line keeps a file from being read column by column.
func TestColumnsAndRowsReadAlike(t *testing.T) {
	for i, c := range []struct {
		head, layout string
		o            Options
	}{
		{"time,from,to,w", time.DateTime, Options{Bin: "1d", Zone: "Asia/Beirut"}},
		{"time,from,to,w", time.RFC3339Nano, Options{Bin: "6h", Binary: true}},
		{"time,from,to,w", time.RFC3339, Options{Bin: "1w", Zone: "America/Lima"}},
		{"date,time,from,to,w", "02/01/2006,15:04", Options{Bin: "1mo"}},
	} {
		random, zone := rng.New(5, uint64(i)), testutil.Must(time.LoadLocation("Asia/Beirut"))
		text := bytes.NewBufferString(c.head + ",from_region\n")
		for range 15_000 {
			when, from := time.Unix(15e8+random.Int64N(4e7), random.Int64N(1e9)).UTC(), random.IntN(300)
			if i == 0 {
				when = when.In(zone)
			}
			fmt.Fprintf(
				text,
				"%s,\"é%d\",%d,%v,R%d\n",
				when.Format(c.layout),
				from,
				random.IntN(5e6),
				random.NormFloat64(),
				from%7,
			)
		}
		got, gotReport := read(t, text.String(), c.o)
		want, wantReport := read(t, swap(text.String(), "\n", "\t\n"), c.o)
		if !got.Equal(want) || !reflect.DeepEqual(gotReport, wantReport) {
			t.Errorf("%s: got %+v, want %+v", c.layout, gotReport, wantReport)
		}
		last := text.String()[strings.LastIndex(text.String()[:text.Len()-1], "\n")+1:]
		fields := strings.Split(last, ",")
		fields[len(fields)-3] = "\xe9"
		_ = refuses(t, text.String()+strings.Join(fields, ","), c.o, "line 15002", "the target")
		fields[len(fields)-3] = "\"\u00a0\""
		if more, report := read(
			t,
			text.String()+strings.Join(fields, ","),
			c.o,
		); !more.Equal(got) ||
			report.Incomplete != 1 {
			t.Errorf("%s: a row with a blank target gave %+v", c.layout, report)
		}
	}
}

// Whatever the input, reading ends in an error or in a network that accounts for
// its rows and survives being saved.
func FuzzRead(f *testing.F) {
	for _, text := range savedForms {
		f.Add(text, uint8(0), "1d")
	}
	f.Add("1 2 3\n4 5 6.5\n", uint8(1), "0.5")
	f.Add("onset,terminus,tail,head,type\n1,5,a,b,Undirected\n,2,b,,x\nTotal,,,\n", uint8(0), "2")
	f.Add("% sym dynamic\n1 2 1 100\n1 2 -1 103\n", uint8(0), "")
	f.Add("year,week,user_a,user_b,stay,k\n2019,52,a,b,2d,1\n", uint8(6), "")
	f.Add("month,u,v,k\n201912,a,b,1\n", uint8(7), "")
	f.Add("% bip x\n1 2 3 4\n", uint8(0), "")
	f.Add("t,u,v,source_region,target_region\n1549620900,a,b,x,y\n", uint8(2), "1mo")
	f.Add(string(mustRead(f, "testdata/network-v1.csv")), uint8(0), "")
	f.Add(string(mustRead(f, "testdata/fortran-int16.npy")), uint8(0), "")
	f.Fuzz(func(t *testing.T, text string, choice uint8, bin string) {
		o := []Options{{}, {Columns: "time,source,target"}, {Zone: "America/Havana", Binary: true},
			{Layout: "konect", TimeUnit: "ms"},
			{TimeUnit: "excel", Undirected: true}, {Start: "0", End: "100", Comments: "none"},
			{Duration: "stay", Where: []string{"k<=1"}}, {Origin: "2019-03-30", Zone: "Europe/Amsterdam"}}[choice%8]
		o.Bin = bin
		record, err := ReadRecord(t.Context(), strings.NewReader(text), o)
		if err != nil {
			return
		}
		net, r := record.Network, record.Report
		if _, err := record.Events(t.Context()); err != nil {
			t.Fatal(err)
		}
		if r.Merged < 0 || r.Rows != r.Edges+r.Merged+r.LeftOut() && !r.Lasting {
			t.Fatalf("the rows do not add up: %+v", r)
		}
		var saved strings.Builder
		if err := Write(&saved, net); err != nil {
			t.Fatal(err)
		}
		if again, _ := read(t, saved.String(), Options{}); !again.Equal(net) {
			t.Fatalf("the saved network differs:\n%s", saved.String())
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, format := range map[string]string{"integers": "%d,%d,%d,%d\n", "names": "%d,farm-%d,farm-%d,%d.5\n"} {
		for _, rows := range []int{1e5, 1e6} {
			b.Run(fmt.Sprintf("%s/%d", name, rows), func(b *testing.B) {
				random, text := rng.New(3, 0), bytes.NewBufferString(header)
				for range rows {
					fmt.Fprintf(
						text,
						format,
						1_546_300_800+random.IntN(3e7),
						random.IntN(1e4),
						random.IntN(1e4),
						random.IntN(9),
					)
				}
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					if _, _, err := Read(b.Context(), bytes.NewReader(text.Bytes()), Options{Bin: "1d"}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
