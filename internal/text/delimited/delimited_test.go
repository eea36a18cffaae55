package delimited

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/internal/text/table"
)

// Quoted line ends and CRLF pairs fall on the borders of blocks here.
func TestReadsWhatPackageCSVWrites(t *testing.T) {
	random, pieces := rng.New(1, 0), []string{"a", "long enough", "é", ",", `"`, "\n", "x y", "12"}
	var want [][]string
	for range 60_000 {
		row := make([]string, 3)
		for i := range row {
			for range 1 + random.IntN(3) {
				row[i] += pieces[random.IntN(len(pieces))]
			}
		}
		want = append(want, row)
	}
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	w.UseCRLF = true
	testutil.Must(0, w.WriteAll(want))
	r := NewReader(iotest.HalfReader(&text))
	testutil.Must(0, r.Sniff("", 3))
	blocks := make([][][]string, 100)
	err := r.Blocks(t.Context(), 3, func(_ int, b Block) error {
		for rows := r.Rows(b); rows.Next(); {
			blocks[b.Index] = append(blocks[b.Index], rows.Strings())
		}
		return nil
	})
	if got := slices.Concat(
		blocks...); err != nil || len(blocks[3]) == 0 ||
		!slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%d rows of %d, error %v", len(got), len(want), err)
	}
}

// The last stray mark of one block has its match in the next.
func TestStrayQuotationMarksLoseNoRows(t *testing.T) {
	r := NewReader(
		strings.NewReader(strings.Repeat("1,a,b,\"left open\n2,a,b,fine\n", 60_000) + "3,a,b,\"so\" it ends\n"),
	)
	testutil.Must(0, r.Sniff("", 3))
	count := 0
	for range r.Peek() {
		count++
	}
	if count != 120_001 || r.Err() != nil {
		t.Errorf("%d rows, error %v", count, r.Err())
	}
}

// The quick ways through a block must agree with the general one.
func FuzzQuickRoutes(f *testing.F) {
	f.Add("1,22,333\n123456789012345,0,12345678\n", byte(','), uint8(3))
	f.Add("1 2\n007 1234567890123456\n", byte(' '), uint8(2))
	f.Add("a b\tlonger field \t\"q\"\n#x\ty\n\nlast\trow of it\n", byte('\t'), uint8(2))
	f.Add("\"a\",,\"\"\n\"b c\",d,\"#\"\n", byte(','), uint8(3))
	f.Add("a\"b,\"c\nd\",e\n\"f,g\"\n", byte(','), uint8(2))
	f.Fuzz(func(t *testing.T, text string, separator byte, width uint8) {
		r := NewReader(strings.NewReader(text))
		if r.Sniff(string([]byte{separator}), 1) != nil || r.Clocks {
			return
		}
		b, _ := r.read(nil)
		var fields []string
		for slow := r.Rows(b); slow.at < len(b.text); {
			quick := Rows{dialect: r.Dialect, text: b.text, at: slow.at, lines: slow.lines}
			slow.split()
			if quick.splitPlain() &&
				(!slices.Equal(quick.Strings(), slow.Strings()) || quick.at != slow.at || slow.Marked) {
				t.Fatalf("%q is split into %q and into %q", slow.Text(), quick.Strings(), slow.Strings())
			}
			fields = append(fields, slow.Strings()...)
		}
		g, n := new(Grid), 1+int(width-1)%8
		if !g.Split(r.Dialect, b, n) {
			return
		}
		for column := range n {
			var texts, integers table.Column
			g.Column(column, &texts)
			whole := g.Integers(column, &integers)
			portable := make([]int64, b.Lines)
			if readIntegersPortably(g.text, g.ends[column:], n, portable) != whole ||
				whole && !slices.Equal(portable, integers.Ints) {
				t.Fatalf("%q gives %v and %v", b.text, integers.Ints, portable)
			}
			for row := range b.Lines {
				want := fields[row*n+column]
				if len(fields) != n*b.Lines || string(texts.Entry(row)) != want ||
					whole && fmt.Sprint(integers.Ints[row]) != want {
					t.Fatalf("%q: row %d has %q and %v, want %q", b.text, row, texts.Entry(row), integers.Ints, want)
				}
			}
		}
	})
}

func TestIntegersTakesPlainColumns(t *testing.T) {
	for text, want := range map[string]string{
		"x,1234567890123456\ny,0\nz,12345678\nz,123456789\n": "[1234567890123456 0 12345678 123456789] true",
		"1,07\n": "false", "1,-2\n": "false", "1,\n": "false", "1,12345678901234567\n": "false",
		"1,1234567x9\n": "false",
	} {
		r := NewReader(strings.NewReader(text))
		r.Separator = ','
		b, _ := r.read(nil)
		var g Grid
		var c table.Column
		if ok := g.Split(r.Dialect, b, 2) && g.Integers(1, &c); !strings.HasSuffix(fmt.Sprint(c.Ints, ok), want) {
			t.Errorf("%q gave %v, %v", text, c.Ints, ok)
		}
	}
}

func TestStopsAreFoundAsThePortableCodeFindsThem(t *testing.T) {
	random := rng.New(3, 0)
	for range 2000 {
		text, rarity := make([]byte, 400), 1+random.IntN(20)
		for i := range text {
			if text[i] = byte(random.IntN(256)); random.IntN(rarity) == 0 {
				text[i] = ";\n"[i%2]
			}
		}
		text = text[:random.IntN(len(text)-slack)]
		room := random.IntN(500)
		got, want := make([]int32, room), make([]int32, room)
		if got, want = got[:findStops(text, ';', got)], want[:findStopsPortably(text, ';', want)]; !slices.Equal(
			got,
			want,
		) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		text string
		mark Decimal
		want float64
		err  error
	}{
		{"1.234", LikelyPoint, 1.234, nil}, {"1.234", Unknown, 0, ErrAmbiguous}, {"1.234", Comma, 1234, nil},
		{"1,234", LikelyPoint, 0, ErrAmbiguous}, {"1,234", Point, 1234, nil}, {"0,234", Unknown, 0.234, nil},
		{"1.234.567,5", Unknown, 1234567.5, nil}, {"1'234.5", Point, 1234.5, nil}, {"−1,5E-3", Comma, -0.0015, nil},
		{"2,5", LikelyPoint, 0, ErrOtherMark}, {"12,34.5", Point, 0, ErrNotNumber}, {"0x10", Point, 0, ErrNotNumber},
		{"1_000", Point, 0, ErrNotNumber}, {"-", Point, 0, ErrNotNumber}, {".", Point, 0, ErrNotNumber},
	} {
		if got, err := c.mark.Float([]byte(c.text)); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%q with mark %d gave %g, %v", c.text, c.mark, got, err)
		}
	}
	random := rng.New(2, 0)
	for range 20_000 {
		text := strconv.FormatFloat(
			random.NormFloat64()*float64(random.Int64N(1<<random.IntN(62)+1)),
			'f',
			random.IntN(14)-1,
			64,
		)
		want, _ := strconv.ParseFloat(text, 64)
		if got, err := Comma.Float(
			append(make([]byte, 0, 40), strings.ReplaceAll(text, ".", ",")...),
		); got != want ||
			err != nil {
			t.Fatalf("%s gave %v, %v", text, got, err)
		}
	}
}

func TestDecimalsAreRoundedAsStrconvDoes(t *testing.T) {
	random := rng.New(2, 0)
	for i := range 100_000 {
		text := strconv.FormatInt(random.Int64()>>random.IntN(16)*int64(i%3-1), 10)
		if at := len(text) - random.IntN(len(text)); i%5 > 0 {
			text = text[:at] + "." + text[at:]
		}
		if got, err := Point.Float(
			append(make([]byte, 0, i%40), text...),
		); err != nil ||
			got != testutil.Must(strconv.ParseFloat(text, 64)) {
			t.Fatalf("%s gave %v, %v", text, got, err)
		}
	}
}
