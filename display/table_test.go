package display

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		value any
		want  string
	}{
		{nil, "–"}, {nan, "–"}, {Percent(nan), "–"}, {math.Inf(-1), "-∞"}, {math.Copysign(0, -1), "0"},
		{2019, "2019"}, {-1234567, "-1,234,567"}, {uint8(7), "7"},
		{0.54054, "0.5405"}, {98765.4, "98,765"}, {999.99, "1000"},
		{1.5e-9, "1.5e-9"}, {2e15, "2e15"}, {float32(0.1), "0.1"}, {Percent(0.25), "25%"}, {Percent(0.99996), "100%"},
		{complex(0.5, -2), "0.5 - 2i"}, {complex(3, 0), "3"}, {true, "yes"},
		{[]int{1, 2}, "1, 2"}, {90 * time.Second, "1m30s"},
		{time.Date(2019, 2, 8, 0, 0, 0, 0, time.UTC), "2019-02-08"},
		{time.Date(2019, 2, 8, 10, 0, 0, 0, time.UTC), "2019-02-08 10:00"},
	} {
		if got := Format(c.value); got != c.want {
			t.Errorf("Format(%v) = %q, want %q", c.value, got, c.want)
		}
	}
}

func TestColumnsLineUpWithoutLosingDigits(t *testing.T) {
	day := time.Date(2019, 2, 8, 0, 0, 0, 0, time.UTC)
	for want, values := range map[string][]any{
		"7.0000|0.9965|–|0.0000":            {7.0, 0.9965, nan, math.Copysign(0, -1)},
		"50.0%|6.4%":                        {Percent(0.5), Percent(0.064)},
		"1234|0.5|1e-9":                     {1234.0, 0.5, 1e-9},
		"2019-02-08 00:00|2019-02-08 01:00": {day, day.Add(time.Hour)},
	} {
		if got := strings.Join(formatColumn(values), "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestExportedTables(t *testing.T) {
	f := Table([]string{"=name", "x", "λ", "when"}, [][]any{
		{"=1+1", 0.4, complex(1, -2), time.Date(2019, 2, 8, 0, 0, 0, 0, time.FixedZone("", 3600))},
		{hostile, nan, nil, nil},
		{"a,\"b\"\nc", Percent(0), 0.5, math.Inf(1)},
	})
	for format, want := range map[string]string{
		"csv": "'=name,x,λ (re),λ (im),when\n'=1+1,0.4,1,-2,2019-02-08T00:00:00+01:00\n" +
			"A&B </script>,,,,\n\"a,\"\"b\"\"\nc\",0,0.5,,Inf\n",
		"json": `[
{"=name":"=1+1","x":0.4,"λ":[1,-2],"when":"2019-02-08T00:00:00+01:00"},
{"=name":"A\u0026B \u003c/script\u003e","x":null,"λ":null,"when":null},
{"=name":"a,\"b\"\nc","x":0,"λ":0.5,"when":null}
]
`,
	} {
		if got := written(t, f, format); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	if err := Table([]string{"a", "a"}, nil).Write(io.Discard, "json"); err == nil {
		t.Error("JSON took two columns of one name")
	}
}

func TestLongTablesAreShownInPartAndExportedExactly(t *testing.T) {
	r, rows := rand.New(rand.NewPCG(1, 0)), make([][]any, 1000)
	for i := range rows {
		rows[i] = []any{i, r.NormFloat64() * math.Pow10(r.IntN(60)-30)}
	}
	f := Table([]string{"i", "x"}, rows)
	var firsts []string
	for line := range strings.Lines(f.String()) {
		firsts = append(firsts, strings.Fields(line)[0])
	}
	if want := strings.Fields("19 … 995 996 997 998 999 Part"); !slices.Equal(firsts[20:], want) {
		t.Errorf("rows %q", firsts)
	}
	records := testutil.Must(csv.NewReader(strings.NewReader(written(t, f, "csv"))).ReadAll())
	var objects []struct{ X float64 }
	if err := json.Unmarshal([]byte(written(t, f, "json")), &objects); err != nil {
		t.Fatal(err)
	}
	for i, row := range rows {
		if x := testutil.Must(strconv.ParseFloat(records[i+1][1], 64)); x != row[1] || objects[i].X != x {
			t.Fatalf("%v came back as %v and %v", row[1], x, objects[i].X)
		}
	}
}
