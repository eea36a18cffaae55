package unpack

import (
	"errors"
	"fmt"
	"io"

	"github.com/tnkit/tnkit/internal/system/limit"
)

// The limits on input.
const (
	// MaxBytes is the size of the input once it is unpacked.
	MaxBytes = 8e9
	// MaxRatio is how many times its own size an archive may expand, beyond the
	// first freeBytes. Tables expand 3 to 30 times.
	MaxRatio = 200
	// arrayRatio is MaxRatio for NumPy arrays. A stack of sparse matrices is nearly
	// all zeros, which DEFLATE shrinks at most 1,032 times.
	arrayRatio = 1100
	freeBytes  = 64 << 20
	// maxDepth is the number of layers of packing: gzip files in a tar.gz have three.
	maxDepth = 3
)

var errTooLong = fmt.Errorf("%w: the content is over the limit of %g GB; split the file",
	limit.ErrTooLarge, MaxBytes/1e9)

// CheckSize refuses content of the given size that came from packed bytes.
func CheckSize(size, packed int64) error { return checkSize(size, packed, MaxRatio) }

func checkSize(size, packed, ratio int64) error {
	switch {
	case size > MaxBytes:
		return errTooLong
	case size > freeBytes+ratio*packed:
		return fmt.Errorf("%w: the archive expands over %d times, which no table does; unpack it first if it is sound",
			limit.ErrTooLarge, ratio)
	}
	return nil
}

// stream counts the bytes of an input whose size is not known.
type stream struct {
	r io.Reader
	w *walker
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.r.Read(p)
	if s.w.packed += int64(n); s.w.packed > MaxBytes {
		return n, errTooLong
	}
	return n, err
}

// expansion counts the bytes that come out of a layer of packing.
type expansion struct {
	r io.Reader
	w *walker
}

func (e *expansion) Read(p []byte) (int, error) {
	n, err := e.r.Read(p)
	e.w.expanded += int64(n)
	if tooLarge := checkSize(e.w.expanded, e.w.packed, e.w.ratio); tooLarge != nil {
		return n, tooLarge
	}
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped one is about a damaged file
		err = damaged(err)
	}
	return n, err
}

var errDamaged = errors.New("the file is damaged or cut short")

func damaged(err error) error {
	if errors.Is(err, errDamaged) || errors.Is(err, limit.ErrTooLarge) {
		return err
	}
	return fmt.Errorf("%w: %w", errDamaged, err)
}
