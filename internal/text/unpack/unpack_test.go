package unpack

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/testutil"
)

func gzipped(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	testutil.Must(w.Write(content))
	testutil.Must(0, w.Close())
	return out.Bytes()
}

func tarred(members ...string) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for pair := range slices.Chunk(members, 2) {
		testutil.Must(0, w.WriteHeader(&tar.Header{Name: pair[0], Size: int64(len(pair[1]))}))
		testutil.Must(io.WriteString(w, pair[1]))
	}
	testutil.Must(0, w.Close())
	return out.Bytes()
}

// list returns the names and the first bytes of all files, and the size of their content.
func list(packed []byte) (files []string, size int64, err error) {
	err = Each(bytes.NewReader(packed), func([]string) bool { return false }, func(f *File) error {
		files = append(files, f.Name+"="+string(f.Head()[:min(8, len(f.Head()))]))
		n, err := io.Copy(io.Discard, f)
		size += n
		return err
	})
	return files, size, err
}

func TestLayersOfPacking(t *testing.T) {
	archive := gzipped(
		tarred("d/README.txt", "x", "d/meta.d", "x", "d/a.csv", "one", "d/b.gz", string(gzipped([]byte("two")))),
	)
	if files, _, err := list(archive); err != nil || strings.Join(files, " ") != "d/a.csv=one d/b.gz=two" {
		t.Errorf("%q, %v", files, err)
	}
	// Python's bz2.compress(b"1 2 3\n") wrote this.
	const bzipped = "BZh91AY\x26SY\xf4\xaa\xfb\xef\x00\x00\x01\xd8\x00\x00\x10\x40\x008\x00\x20\x00\x21" +
		"\x83A\x9a\x03\x18\x5c\x5d\xc9\x14\xe1BC\xd2\xab\xef\xbc"
	if files, _, err := list([]byte(bzipped)); err != nil || files[0] != "=1 2 3\n" {
		t.Errorf("%q, %v", files, err)
	}
	if _, _, err := list(gzipped(archive)); !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("four layers: %v", err)
	}
	if _, _, err := list(archive[:len(archive)/2]); !errors.Is(err, errDamaged) {
		t.Errorf("half an archive: %v", err)
	}
	if _, _, err := list(tarred("README", "x")); !errors.Is(err, ErrEmpty) {
		t.Errorf("only a note: %v", err)
	}
}

func TestOnlyAnArrayMayExpandFar(t *testing.T) {
	zeros := bytes.Repeat(gzipped(make([]byte, 1<<20)), 120)
	if _, size, err := list(zeros); !errors.Is(err, limit.ErrTooLarge) || size > 100<<20 {
		t.Errorf("%v after %d bytes", err, size)
	}
	if _, size, err := list(append(gzipped([]byte("\x93NUMPY")), zeros...)); err != nil || size < 120<<20 {
		t.Errorf("an array: %v after %d bytes", err, size)
	}
	if err := CheckSize(MaxBytes+1, MaxBytes); !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("content over the limit: %v", err)
	}
}
