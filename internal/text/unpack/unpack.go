// Package unpack gives the files inside gzip, bzip2, zip and tar, within limits
// that a small malicious archive cannot pass.
package unpack

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"github.com/tnkit/tnkit/internal/system/limit"
)

// File is content that is not packed any further.
type File struct {
	// Reader reads the content, and its buffer holds at least [HeadSize] bytes.
	*bufio.Reader
	// Name is the file's path in its archive. It is empty outside an archive.
	Name string
	// Members names the files in a zip archive that is one document.
	Members []string

	whole *io.SectionReader // nil for a stream
}

// HeadSize is the length of [File.Head] for a file that is not shorter.
const HeadSize = 4096

// Head returns the start of the content. An error comes again with the next read.
func (f *File) Head() []byte {
	head, _ := f.Peek(HeadSize)
	return head
}

// Whole returns the content for random access. A stream is read into memory.
func (f *File) Whole() (*io.SectionReader, error) {
	if f.whole != nil {
		return f.whole, nil
	}
	var content []byte
	for {
		more := max(HeadSize, len(content)/2)
		err := limit.Memory(float64(len(content)+more), "the unpacked file", "unpack it first, and give its path")
		if err != nil {
			return nil, err
		}
		content = slices.Grow(content, more)
		n, err := io.ReadFull(f, content[len(content):cap(content)])
		content = content[:len(content)+n]
		if err == io.EOF || err == io.ErrUnexpectedEOF { //nolint:errorlint // a wrapped one is about a damaged file
			f.whole = io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
			return f.whole, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// ErrEmpty says that an archive holds nothing but notes.
var ErrEmpty = errors.New("the archive holds no file with data")

// Each calls visit for the content of r or, if that is an archive, for each file
// in it but hidden files and notes such as README. A zip archive whose members
// make isDocument true, as those of a workbook do, is visited as one file. An
// [*io.SectionReader] is read in place, and any other reader once, as a stream.
func Each(r io.Reader, isDocument func(members []string) bool, visit func(*File) error) error {
	w := &walker{isDocument: isDocument, visit: visit, ratio: MaxRatio}
	whole, _ := r.(*io.SectionReader)
	if whole == nil {
		r = &stream{r, w}
	} else if w.packed = whole.Size(); w.packed > MaxBytes {
		return errTooLong
	}
	err := w.walk(&File{Reader: bufio.NewReaderSize(r, bufferSize), whole: whole}, 0)
	if err == nil && w.visited == 0 {
		return ErrEmpty
	}
	return err
}

const bufferSize = 1 << 16

type walker struct {
	isDocument       func(members []string) bool
	visit            func(*File) error
	visited          int
	packed, expanded int64
	ratio            int64
}

func (w *walker) walk(f *File, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("%w: the file is packed more than %d times over; unpack it first",
			limit.ErrTooLarge, maxDepth)
	}
	const tarMagicAt = 257
	head := f.Head()
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		content, err := gzip.NewReader(f.Reader)
		if err != nil {
			return damaged(err)
		}
		return w.inside(f.Name, &expansion{content, w}, depth)
	case len(head) > 10 && string(head[:3]) == "BZh" && string(head[4:10]) == "1AY&SY":
		return w.inside(f.Name, &expansion{bzip2.NewReader(f.Reader), w}, depth)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return w.zip(f, depth)
	case len(head) > tarMagicAt && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")) && head[tarMagicAt-1] == 0:
		return w.tar(f, depth)
	case bytes.HasPrefix(head, []byte("\x93NUMPY")):
		w.ratio = arrayRatio
	}
	w.visited++
	return w.visit(f)
}

func (w *walker) inside(name string, content io.Reader, depth int) error {
	return w.walk(&File{Reader: bufio.NewReaderSize(content, bufferSize), Name: name}, depth+1)
}

func (w *walker) zip(f *File, depth int) error {
	whole, err := f.Whole()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return damaged(err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	for _, member := range archive.File {
		f.Members = append(f.Members, member.Name)
	}
	if w.isDocument(f.Members) {
		w.visited++
		return w.visit(f)
	}
	slices.SortFunc(archive.File, func(a, b *zip.File) int { return cmp.Compare(a.Name, b.Name) })
	for _, member := range archive.File {
		if member.FileInfo().IsDir() || isNote(member.Name) {
			continue
		}
		content, err := member.Open()
		if err != nil {
			return damaged(err)
		}
		if err := w.inside(member.Name, &expansion{content, w}, depth); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) tar(f *File, depth int) error {
	archive := tar.NewReader(f.Reader)
	for {
		member, err := archive.Next()
		if err == io.EOF { //nolint:errorlint // a wrapped one is about a damaged file
			return nil
		} else if err != nil {
			return damaged(err)
		}
		if member.Typeflag != tar.TypeReg || isNote(member.Name) {
			continue
		}
		if err := w.inside(member.Name, &expansion{archive, w}, depth); err != nil {
			return err
		}
	}
}

// isNote reports whether a member of an archive is hidden or describes the data,
// as KONECT's files meta.* and ent.* do.
func isNote(name string) bool {
	base := strings.ToLower(path.Base(name))
	starts := []string{".", "readme", "license", "licence", "citation", "meta.", "ent.", "thumbs.db", "_success"}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(base, start) })
}
