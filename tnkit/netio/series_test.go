package netio

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestSeries(t *testing.T) {
	const one, two = "[1] [[1.5 -2 0.25]]", "[a b] [[1.5 3] [-2 0.25]]"
	for _, c := range []struct {
		text string
		o    SeriesOptions
		want string
	}{
		{text: "1.5\n-2\n0.25", want: one},
		{text: "\ufeff 1.5e0 \r\n\r\n−2\r\n# note\r\n.25\r\n", want: one},
		{text: gzipped("1.5,\n-2,\n0.25,\n,\n"), want: one},
		{text: "1,5\n-2\n0,25\n", want: one},
		{text: "\"1,5\"\n\"-2\"\n\"0,25\"\n", want: one},
		{text: "Run 3 of sensor 12\n\nLevel (m)\n1,5\n-2,0\n0,25\n", want: "[Level (m)] [[1.5 -2 0.25]]"},
		{text: "Exported on:,2019-02-08\nRows:,3\n\nx\n1.5\n-2\n0.25\n", want: "[x] [[1.5 -2 0.25]]"},
		{text: "1,200.5\n3.5\n2\n", want: "[1] [[1200.5 3.5 2]]"},
		{text: "a,b\n1.5,-2\n3,0.25\n", want: two},
		{text: "sep=;\nTitle;\na;b\n1,5;-2\n3;0,25\n", want: two},
		{text: "# a b\n  1.5   -2\n  3  0.25\n", want: two},
		{text: "date,a,b\n2019-02-08 10:00,1.5,-2\n2019-02-09 10:00,3,0.25\n", want: two},
		{text: "name,a,b\nx,1.5,-2\ny,3,0.25\n", want: two},
		{text: "name,a\nx,1.5\ny,3\n", want: "[a] [[1.5 3]]"},
		{text: "a,b\n1,5\n2,7\n", want: "[a b] [[1 2] [5 7]]"},
		{text: "1,0.125\n2,0.250\n", want: "[1 2] [[1 2] [0.125 0.25]]"},
		{"1,5\n2,7\n", SeriesOptions{Decimal: ","}, "[1] [[1.5 2.7]]"},
		{"1,5\n2,7\n", SeriesOptions{Separator: ","}, "[1 2] [[1 2] [5 7]]"},
	} {
		s, err := ReadSeries(strings.NewReader(c.text), c.o)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if got := fmt.Sprint(s.Names, s.Columns); got != c.want {
			t.Errorf("%q gave %s, want %s", c.text, got, c.want)
		}
	}
	for text, phrase := range map[string]string{
		"":                               "empty",
		"x\ny\n":                         "no row of numbers",
		"1,5\n2,7\n":                     "--decimal",
		"NaN\n1\n":                       "line 1",
		"x\nn/a\n1\n2\n":                 "line 2",
		"#DIV/0!\n1\n2\n":                "line 1",
		"1\n2\n#N/A\n3\n":                "line 3",
		"1\nabout 2\n3\n":                "line 2",
		"day,a\n2019-02-08,1\nTotal,1\n": "line 3",
		"day,a\n2019-02-08,about 1\n2019-02-09,1\n": "line 2, column 2",
		"a,b\n,2\n3,4\n":   "line 2, column 1",
		"a,b\n1,\n3,4\n":   "line 2, column 2",
		"a,b\n1,2\n3,4,5":  "line 3",
		"x\n1\n\"\"\n2\n3": "line 3",
	} {
		if s, err := ReadSeries(
			strings.NewReader(text),
			SeriesOptions{},
		); err == nil ||
			!strings.Contains(err.Error(), phrase) {
			t.Errorf("%q gave %v and %v, want an error with %q", text, s, err, phrase)
		}
	}
}

func TestSeriesDoubts(t *testing.T) {
	for text, want := range map[string]string{"x\n1\n# note\n2\n\n": "[]", "1\n\n2\n": "[Line 2 is empty",
		"about 1\n2\n3\n": "[Line 1, \"about 1\""} {
		if s := testutil.Must(
			ReadSeries(strings.NewReader(text), SeriesOptions{}),
		); !strings.HasPrefix(
			fmt.Sprint(s.Doubts),
			want,
		) {
			t.Errorf("%q: %q", text, s.Doubts)
		}
	}
}

func TestSeriesColumn(t *testing.T) {
	s := testutil.Must(LoadSeries(write(t, "s.csv", "Step,Sea level\n0,4\n"), SeriesOptions{}))
	for _, name := range []string{"Sea level", "sea_level", "2"} {
		if column, err := s.Column(name); err != nil || column[0] != 4 {
			t.Errorf("column %q: %v, %v", name, column, err)
		}
	}
	for _, name := range []string{"0", "3", "depth"} {
		if _, err := s.Column(name); err == nil {
			t.Errorf("there is a column %q", name)
		}
	}
}

func FuzzReadSeries(f *testing.F) {
	f.Add("Title\na;b\n1,5;-2\n")
	f.Add("# x\n1\n\"2\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ReadSeries(strings.NewReader(text), SeriesOptions{})
		if err != nil {
			return
		}
		for _, column := range s.Columns {
			if len(column) == 0 || len(column) != len(s.Columns[0]) || len(s.Names) != len(s.Columns) ||
				math.IsNaN(column[0]) {
				t.Fatalf("%q gave %v", text, s)
			}
		}
	})
}
