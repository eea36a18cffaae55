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
	if got := slices.Concat(blocks...); err != nil || len(blocks[3]) == 0 || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%d rows of %d, error %v", len(got), len(want), err)
	}
}

// The last stray mark of one block has its match in the next.
func TestStrayQuotationMarksLoseNoRows(t *testing.T) {
	r := NewReader(strings.NewReader(strings.Repeat("1,a,b,\"left open\n2,a,b,fine\n", 60_000) + "3,a,b,\"so\" it ends\n"))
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
			if quick.splitPlain() && (!slices.Equal(quick.Strings(), slow.Strings()) || quick.at != slow.at || slow.Marked) {
				t.Fatalf("%q is split into %q and into %q", slow.Text(), quick.Strings(), slow.Strings())
			}
			fields = append(fields, slow.Strings()...)
		}
		if g, n := new(Grid), 1+int(width-1)%8; g.Split(r.Dialect, b, n) {
			cells := make([]string, b.Lines*n)
			for k := range cells {
				var column table.Column
				g.Column(k%n, &column)
				cells[k] = string(column.Entry(k / n))
			}
			if !slices.Equal(cells, fields) {
				t.Fatalf("%q gives %q and %q", b.text, cells, fields)
			}
		}
		n := 1 + int(width-1)%8
		values, ok := r.Integers(b, n, nil)
		for k := 0; ok && k < len(fields); k++ {
			if len(values) != len(fields) || fmt.Sprint(values[k%n*b.Lines+k/n]) != fields[k] {
				t.Fatalf("%q gives %v and %q", b.text, values, fields)
			}
		}
	})
}

func TestIntegersTakesPlainBlocks(t *testing.T) {
	for text, want := range map[string]string{"1,123456789012345\n12345678,0\n": "[1 12345678 123456789012345 0] true",
		"1,07\n": "false", "1,-2\n": "false", "1,2,3\n4\n": "false", "1,2\n\n": "false", "1,1234567890123456\n": "false"} {
		r := NewReader(strings.NewReader(text))
		r.Separator = ','
		b, _ := r.read(nil)
		if values, ok := r.Integers(b, 2, nil); !strings.HasSuffix(fmt.Sprint(values, ok), want) {
			t.Errorf("%q gave %v, %v", text, values, ok)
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
		text := strconv.FormatFloat(random.NormFloat64()*float64(random.Int64N(1<<random.IntN(62)+1)), 'f', random.IntN(14)-1, 64)
		want, _ := strconv.ParseFloat(text, 64)
		if got, err := Comma.Float(append(make([]byte, 0, 40), strings.ReplaceAll(text, ".", ",")...)); got != want || err != nil {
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
		if got, err := Point.Float(append(make([]byte, 0, i%40), text...)); err != nil || got != testutil.Must(strconv.ParseFloat(text, 64)) {
			t.Fatalf("%s gave %v, %v", text, got, err)
		}
	}
}
