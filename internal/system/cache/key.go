package cache

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tnkit/tnkit/internal/system/parallel"
)

// library identifies the compiled library. The kernel's launcher sets it through
// the linker, since each cell is another executable with the same library.
var library string

// Revision identifies the code of this program, so that no build is served the
// entries of another.
var Revision = sync.OnceValues(func() (string, error) {
	if library != "" {
		return library, nil
	}
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano()), nil
})

// Key hashes the revision, a description and the content of some files. It fails
// for anything but a regular file, since a pipe can be read only once.
func Key(ctx context.Context, description string, paths ...string) (string, error) {
	revision, err := Revision()
	if err != nil {
		return "", err
	}
	hash := xxh3.New()
	fmt.Fprintf(hash, "%q %q", revision, description)
	for _, path := range paths {
		sums, err := hashFile(ctx, path)
		if err != nil {
			return "", err
		}
		fmt.Fprint(hash, sums)
	}
	return fmt.Sprintf("%x", hash.Sum128().Bytes()), nil
}

// piece is how much of a file is read and hashed at a time.
const piece = 1 << 19

func hashFile(ctx context.Context, path string) ([]xxh3.Uint128, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(err, fs.ErrInvalid)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	sums := make([]xxh3.Uint128, info.Size()/piece+1)
	buffers := make([]byte, piece*parallel.Workers(len(sums)))
	return sums, parallel.For(ctx, len(sums), func(worker, i int) error {
		buffer := buffers[worker*piece:][:piece]
		n, err := file.ReadAt(buffer, int64(i)*piece)
		sums[i] = xxh3.Hash128(buffer[:n])
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	})
}
