package grid

import (
	"bytes"
	"errors"
	"strconv"
	"testing"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/internal/text/table"
)

func TestEveryRowComesOnceWithItsCells(t *testing.T) {
	const rows = 50_000
	g := New(1 << 20)
	for i := range rows {
		testutil.Must(0, errors.Join(g.Set(i%3, []byte(strconv.Itoa(i))), g.EndRow(2*i)))
	}
	columns := []int{2, 9, 0}
	for _, workers := range []int{1, 3} {
		seen := make([]int, rows)
		testutil.Must(0, g.Batches(t.Context(), columns, workers, func(_ int, b *table.Batch) error {
			for row := range b.Rows {
				i := b.Number(row) / 2
				seen[i]++
				for k, column := range columns {
					want := ""
					if column == i%3 {
						want = strconv.Itoa(i)
					}
					if got := string(b.Columns[k].Cell(row, nil)); got != want {
						t.Errorf("row %d has %q in column %d, want %q", i, got, column, want)
					}
				}
			}
			return nil
		}))
		for i, count := range seen {
			if count != 1 {
				t.Fatalf("with %d workers row %d came %d times", workers, i, count)
			}
		}
	}
}

func TestTextThatIsRepeatedIsBounded(t *testing.T) {
	g, long := New(1000), bytes.Repeat([]byte("x"), 1<<19)
	var err error
	for i := 0; i < 1000 && err == nil; i++ {
		err = errors.Join(g.Set(0, long), g.EndRow(i))
	}
	if !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("500 MB from a file of 1 kB gave %v", err)
	}
	g = New(1000)
	if err := errors.Join(g.Set(0, long), g.Set(1, long), g.Set(2, long)); !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("a row of 1.5 MB gave %v", err)
	}
}
