package delimited

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// MaxLine is the limit on the length of a row, in bytes.
const MaxLine = 1 << 20

const (
	blockSize = 1 << 18
	slack     = 64 // the quick routes read this far past the end of a block
)

// Block is a run of whole rows, each ended by a line feed.
type Block struct {
	// Index counts the blocks from 0.
	Index int
	// Lines is the number of lines, and so a bound on the number of rows.
	Lines int
	// FirstLine is the number of the first line, from 1.
	FirstLine int

	text []byte
}

// After returns the block without the lines up to the given one. No row may run on
// beyond that line.
func (b Block) After(line int) Block {
	for ; b.FirstLine <= line && b.Lines > 0; b.FirstLine, b.Lines = b.FirstLine+1, b.Lines-1 {
		b.text = b.text[bytes.IndexByte(b.text, '\n')+1:]
	}
	return b
}

// Reader reads a table. It is not safe for concurrent use.
type Reader struct {
	// Dialect is set by [Reader.Sniff] or the caller before rows are read.
	Dialect

	source  io.Reader
	rest    []byte // read, and not yet in a block
	afterCR bool   // the last byte read was a carriage return
	err     error  // io.EOF once the source is used up
	ahead   []Block
	blocks  int
	lines   int
}

// NewReader starts on unpacked text.
func NewReader(content io.Reader) *Reader {
	r := &Reader{source: content}
	r.rest = r.fill(nil)
	return r
}

// Head returns the start of the text, until rows have been read.
func (r *Reader) Head() []byte { return r.rest }

// Err returns the error that ended the input early, if any.
func (r *Reader) Err() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// fill appends a block's worth of text, in which every line end is a line feed.
func (r *Reader) fill(text []byte) []byte {
	if r.err != nil {
		return text
	}
	start := len(text)
	text = slices.Grow(text, blockSize+2*slack)
	var n int
	n, r.err = io.ReadFull(r.source, text[start:start+blockSize])
	if r.err == io.ErrUnexpectedEOF { //nolint:errorlint // a wrapped one is the source's, about a file cut short
		r.err = io.EOF
	}
	fresh := text[start : start+n]
	if !r.afterCR && bytes.IndexByte(fresh, '\r') < 0 { // it can stay where it is
		start, fresh = start+n, nil
	}
	for text = text[:start]; len(fresh) > 0; {
		if r.afterCR && fresh[0] == '\n' {
			fresh = fresh[1:]
		}
		end := bytes.IndexByte(fresh, '\r')
		if r.afterCR = end >= 0; !r.afterCR {
			text = append(text, fresh...)
			break
		}
		text, fresh = append(append(text, fresh[:end]...), '\n'), fresh[end+1:]
	}
	if errors.Is(r.err, io.EOF) && len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	return text
}

// read cuts the next block, into the given buffer if it is large enough.
func (r *Reader) read(buffer []byte) (Block, bool) {
	text := append(buffer[:0], r.rest...)
	for {
		text = slices.Grow(r.fill(text), slack)
		end := r.wholeRows(text)
		if first := bytes.IndexByte(text, '\n'); first > MaxLine || first < 0 && len(text) > MaxLine {
			r.err = fmt.Errorf("%w: line %d is longer than the limit of %d bytes",
				limit.ErrTooLarge, r.lines+1, MaxLine)
		} else if end == 0 && (len(text) > MaxLine || len(text) > 0 && errors.Is(r.err, io.EOF)) {
			r.err = fmt.Errorf("line %d opens a quotation mark that is never closed", r.lines+1)
		}
		if r.Err() != nil || len(text) == 0 && r.err != nil {
			return Block{}, false
		}
		if end > 0 {
			b := Block{Index: r.blocks, FirstLine: r.lines + 1, text: text[:end]}
			b.Lines = bytes.Count(b.text, newline)
			r.rest = append(r.rest[:0], text[end:]...)
			r.blocks, r.lines = r.blocks+1, r.lines+b.Lines
			return b, true
		}
	}
}

var newline = []byte{'\n'}

// wholeRows returns the length of the longest start of text that ends a row.
func (r *Reader) wholeRows(text []byte) int {
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	if r.allClosed(text) {
		return len(text)
	}
	rows := Rows{dialect: r.Dialect, text: text, more: true}
	for {
		quote := bytes.IndexByte(text[rows.at:], '"')
		if quote < 0 {
			return len(text)
		}
		rows.at += bytes.LastIndexByte(text[rows.at:rows.at+quote], '\n') + 1
		if start := rows.at; !rows.split() {
			return start
		}
	}
}

// allClosed reports whether the last quotation marks of text show that no field
// is left open. An open one ends with an odd run of marks, at the field's start,
// and then only even runs.
func (d Dialect) allClosed(text []byte) bool {
	for bytes.IndexByte(text, '"') >= 0 {
		end := bytes.LastIndexByte(text, '"') + 1
		if text = bytes.TrimRight(text[:end], `"`); (end-len(text))%2 == 1 {
			return len(text) > 0 && text[len(text)-1] > ' ' && text[len(text)-1] != d.Separator
		}
	}
	return true
}

// Peek yields the rows from the first on without using them up. What it has
// passed stays in memory. Check [Reader.Err] afterwards.
func (r *Reader) Peek() iter.Seq[*Rows] {
	return func(yield func(*Rows) bool) {
		for i := 0; ; i++ {
			if i == len(r.ahead) {
				if err := limit.Total(float64(i*blockSize), "the text", "split the file"); err != nil {
					r.err = err
				}
				b, ok := r.read(nil)
				if !ok {
					return
				}
				r.ahead = append(r.ahead, b)
			}
			for rows := r.Rows(r.ahead[i]); rows.Next(); {
				if !yield(rows) {
					return
				}
			}
		}
	}
}

// Workers returns how many goroutines [Reader.Blocks] can keep busy.
func Workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// Blocks uses up the input and calls job for each block, from the given number
// of goroutines. Each gets its blocks in ascending order, and a block's text
// holds until the job returns. The error is that of the earliest failing block.
func (r *Reader) Blocks(ctx context.Context, workers int, job func(worker int, b Block) error) error {
	var (
		mu       sync.Mutex
		failed   error
		failedAt int
		spare    [][]byte
	)
	do := func(worker int, b Block) {
		err := job(worker, b)
		mu.Lock()
		defer mu.Unlock()
		if spare = append(spare, b.text); err != nil && (failed == nil || b.Index < failedAt) {
			failed, failedAt = err, b.Index
		}
	}
	next := func() (b Block, ok bool) {
		var buffer []byte
		mu.Lock()
		if n := len(spare); n > 0 {
			buffer, spare = spare[n-1], spare[:n-1]
		}
		stop := failed != nil || ctx.Err() != nil
		mu.Unlock()
		if stop {
			return b, false
		} else if len(r.ahead) == 0 {
			return r.read(buffer)
		}
		b, r.ahead[0], r.ahead = r.ahead[0], Block{}, r.ahead[1:]
		return b, true
	}
	// Unpacking is serial and slower than the jobs, so one goroutine keeps at it,
	// and takes a job only when the queue is full.
	queue := make(chan Block, 2*workers)
	parallel.Each(workers, func(worker, i int) {
		if i == 0 {
			for b, ok := next(); ok; b, ok = next() {
				if queue <- b; len(queue) == cap(queue) {
					select {
					case b = <-queue:
						do(worker, b)
					default:
					}
				}
			}
			close(queue)
		}
		for b := range queue {
			do(worker, b)
		}
	})
	if failed != nil {
		return failed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return r.Err()
}
