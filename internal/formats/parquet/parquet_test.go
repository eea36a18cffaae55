package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/tnkit/tnkit/internal/formats/formattest"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/internal/text/table"
)

func contentOf(path string) string { return string(testutil.Must(os.ReadFile(path))) }

func TestFilesOfArrowPandasPolarsAndDuckDB(t *testing.T) {
	folder := t.TempDir()
	formattest.Python(t, "testdata/write_parquet.py", folder)
	paths := testutil.Must(filepath.Glob(filepath.Join(folder, "*.parquet")))
	if len(paths) < 20 {
		t.Fatalf("only %d files were written", len(paths))
	}
	for _, path := range paths {
		got, err := formattest.Text(Open, formattest.Input(contentOf(path)))
		if want := contentOf(strings.TrimSuffix(path, "parquet") + "txt"); err != nil || got != want {
			t.Errorf("%s: %v\n%.700s\nwant\n%.700s", filepath.Base(path), err, got, want)
		}
	}
	nested := formattest.Input(contentOf(filepath.Join(folder, "nested.parquet")))
	if _, err := formattest.Text(Open, nested, 3, 0); err == nil || !strings.Contains(err.Error(), `"cc" holds lists`) {
		t.Errorf("a column of lists gave %v", err)
	}
}

var words = []string{"a", "bb", "Zoë"}

// counting writes row groups of the given lengths, in which row i holds i and words[i%3].
// The footer may be changed before it is written.
func counting(change func(*format.FileMetaData), groups ...int) string {
	var out bytes.Buffer
	w, next := NewWriter(&out), 0
	for _, rows := range groups {
		numbers, codes := make([]int64, rows), make([]int32, rows)
		for i := range rows {
			numbers[i], codes[i] = int64(next+i), int32((next+i)%len(words))
		}
		testutil.Must(0, w.Group(Timestamps("t", numbers, time.Microsecond), Strings("u", codes, words)))
		next += rows
	}
	if change != nil {
		change(&w.footer)
	}
	testutil.Must(0, w.Close("about"))
	return out.String()
}

func TestWorkersShareTheRowsInOrder(t *testing.T) {
	const rows = 4*leastShare + 5
	opened := testutil.Must(Open(formattest.Input(counting(nil, 5, 3*leastShare, 0, leastShare))))
	for _, workers := range []int{1, 3, 16} {
		last, counts := make([]int, workers), make([]int, workers)
		testutil.Must(0, opened.Batches(t.Context(), []int{1, 7, 0}, workers, func(worker int, b *table.Batch) error {
			for i := range b.Rows {
				row := b.Number(i) - 1
				if row < last[worker] || b.Columns[2].Ints[i] != int64(row) ||
					string(b.Columns[0].Cell(i, nil)) != words[row%3] || len(b.Columns[1].Cell(i, nil)) > 0 {
					return errors.New("a row is wrong or out of order")
				}
				last[worker] = row + 1
			}
			counts[worker] += b.Rows
			return nil
		}))
		total := 0
		for _, count := range counts {
			total += count
		}
		if total != rows {
			t.Errorf("%d workers read %d rows of %d", workers, total, rows)
		}
	}
}

func TestOtherColumnsAreNoSavedNetwork(t *testing.T) {
	if about := testutil.Must(Open(formattest.Input(counting(nil, 1)))).About(); about.Preamble != "" {
		t.Errorf("the columns %q have the preamble %q", about.Names, about.Preamble)
	}
}

func withFooter(footer string) string {
	return magic + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + magic
}

func TestFaults(t *testing.T) {
	sound := counting(nil, 100)
	declaring := func(rows int64) string {
		return counting(func(f *format.FileMetaData) { f.RowGroups[0].NumRows = rows }, 100)
	}
	withLZO := func(f *format.FileMetaData) { f.RowGroups[0].Columns[0].MetaData.Codec = format.LZO }
	for name, c := range map[string][2]string{
		"cut short":         {sound[:len(sound)/2], "cut short"},
		"only the magic":    {magic, "cut short"},
		"a changed byte":    {sound[:60] + "\xff" + sound[61:], "checksum"},
		"a long list":       {withFooter("\x15\x02\x19\xfc\xff\xff\xff\xff\x07"), "damaged"},
		"deep structures":   {withFooter(strings.Repeat("\xfc", 1<<20)), "damaged"},
		"deep lists":        {withFooter("\xf9" + strings.Repeat("\x19", 1<<20)), "damaged"},
		"very many rows":    {declaring(1 << 60), "too large"},
		"one row more":      {declaring(101), "damaged"},
		"one row less":      {declaring(99), "more rows"},
		"an unusual packer": {counting(withLZO, 1), "LZO"},
	} {
		if _, err := formattest.Text(Open, formattest.Input(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: %v, want %q", name, err, c[1])
		}
	}
}

func TestPagesStayWithinTheirSizes(t *testing.T) {
	bomb := testutil.Must(zstd.NewWriter(nil)).EncodeAll(make([]byte, 1<<24), nil)
	if err := decompress(format.Zstd, make([]byte, 100), bomb); err == nil {
		t.Error("a page unpacks to more than it declares")
	}
	s := source{data: formattest.Input(string(bomb)).Data, codec: format.Zstd, unpacked: new(atomic.Int64)}
	if _, err := s.body(&format.PageHeader{UncompressedPageSize: 1 << 30}, 1); !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("a page that declares 1 GB gave %v", err)
	}
	values := make([]int32, 3)
	if err := decodeRuns(values, []byte("\xfe\xff\xff\xff\x0f\x01"), 1); err != nil || values[2] != 1 {
		t.Errorf("a run of two billion gave %v, %v", values, err)
	}
}

func TestLZ4AsSparkFramesIt(t *testing.T) {
	plain, block := []byte(strings.Repeat("spark ", 50)), make([]byte, 400)
	block = block[:testutil.Must(lz4.CompressBlock(plain, block, nil))]
	frame := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(plain))), uint32(len(block)))
	got := make([]byte, 2*len(plain))
	err := decompress(format.Lz4, got, bytes.Repeat(append(frame, block...), 2))
	if err != nil || !bytes.Equal(got, bytes.Repeat(plain, 2)) {
		t.Errorf("%q, %v", got, err)
	}
}

// The seeds are small files that pyarrow wrote without packing, so that a changed byte reaches the decoders.
func FuzzOpen(f *testing.F) {
	f.Add(counting(nil, 3, 2))
	for _, path := range testutil.Must(filepath.Glob("testdata/*.parquet")) {
		f.Add(contentOf(path))
	}
	f.Fuzz(func(_ *testing.T, content string) {
		_, _ = formattest.Text(Open, formattest.Input(content)) // it must not panic
	})
}

func TestNoChangedByteCausesAPanic(t *testing.T) {
	for _, path := range testutil.Must(filepath.Glob("testdata/*.parquet")) {
		sound, refused := contentOf(path), 0
		for at := range len(sound) {
			for _, b := range []byte{0, 0x7f, 0xff, sound[at] + 2} {
				changed := sound[:at] + string([]byte{b}) + sound[at+1:]
				if _, err := formattest.Text(Open, formattest.Input(changed)); err != nil {
					refused++
				}
			}
		}
		if refused < len(sound) {
			t.Errorf("%s: only %d changes were noticed", path, refused)
		}
	}
}

func TestAKeptDictionaryServesOnlyItsOwnRowGroup(t *testing.T) {
	var out bytes.Buffer
	w := NewWriter(&out)
	for _, word := range []string{"a", "b", "c"} {
		testutil.Must(0, w.Group(Strings("u", []int32{0}, []string{word})))
	}
	testutil.Must(0, w.Close(""))
	opened := testutil.Must(Open(formattest.Input(out.String())))
	for pass := range 3 {
		got := ""
		testutil.Must(0, opened.Batches(t.Context(), nil, 1, func(_ int, b *table.Batch) error {
			got += string(b.Columns[0].Cell(0, nil))
			return nil
		}))
		if got != "abc" {
			t.Errorf("pass %d read %q", pass, got)
		}
	}
}
