package delimited

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/tnkit/tnkit/internal/system/limit"
)

// The limits on input.
const (
	// MaxLine is the length of a row, in bytes.
	MaxLine = 1 << 20
	// MaxBytes is the size of the input once it is unpacked.
	MaxBytes = 8e9
	// MaxRatio is how many times its own size an archive may expand, beyond
	// the first freeBytes. Tables expand 3 to 30 times.
	MaxRatio = 200

	freeBytes = 64 << 20
	maxZip    = 1 << 30 // a zip archive is held in memory
)

// CheckSize refuses content of the given size that came from packed bytes.
func CheckSize(size, packed int64) error {
	switch {
	case size > MaxBytes:
		return fmt.Errorf("%w: the content is over the limit of %g GB; split the file", limit.ErrTooLarge, MaxBytes/1e9)
	case size > freeBytes+MaxRatio*packed:
		return fmt.Errorf("%w: the archive expands over %d times, which no table does; unpack it first if it is sound",
			limit.ErrTooLarge, MaxRatio)
	}
	return nil
}

// Unpack returns the content of r, which may be gzip or a zip archive of one
// file. Reading it fails beyond the limits of [CheckSize].
func Unpack(r io.Reader) (io.Reader, error) {
	packed := &counter{r: r}
	buffered := bufio.NewReaderSize(packed, 1<<16)
	magic, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var content io.Reader = buffered
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		if content, err = gzip.NewReader(buffered); err != nil {
			return nil, damaged(err)
		}
	case string(magic) == "PK\x03\x04":
		if content, err = unzip(buffered); err != nil {
			return nil, err
		}
	}
	return &counter{r: content, packed: packed}, nil
}

func unzip(r io.Reader) (io.Reader, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxZip+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxZip {
		return nil, fmt.Errorf("%w: a zip archive may have 1 GB; unpack it first", limit.ErrTooLarge)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	var names []string
	var member *zip.File
	for _, file := range archive.File {
		base := strings.ToLower(path.Base(file.Name))
		if file.Name == "xl/workbook.xml" || file.Name == "mimetype" {
			return nil, errors.New("this is a spreadsheet workbook; save its sheet as CSV")
		}
		if !file.FileInfo().IsDir() && !strings.HasPrefix(base, ".") && !strings.HasPrefix(base, "readme") {
			names, member = append(names, file.Name), file
		}
	}
	if len(names) != 1 {
		return nil, fmt.Errorf("the zip archive holds %d files, not one; unpack it and choose among %q",
			len(names), names[:min(len(names), 8)])
	}
	if err := CheckSize(int64(min(member.UncompressedSize64, 2*MaxBytes)), int64(len(data))); err != nil {
		return nil, err
	}
	content, err := member.Open()
	return content, damaged(err)
}

func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the file is damaged or cut short: %w", err)
}

// counter counts the bytes read. With packed set, it also applies the limits.
type counter struct {
	r      io.Reader
	n      int64
	packed *counter
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	if c.packed == nil {
		return n, err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, zip.ErrChecksum) {
		return n, damaged(err)
	}
	if err := CheckSize(c.n, c.packed.n); err != nil {
		return n, err
	}
	return n, err
}
