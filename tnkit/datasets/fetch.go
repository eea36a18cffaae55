package datasets

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/cache"
)

const (
	dataEnv = "TNKIT_DATA"
	// No file of a data set is near maxSize bytes, or takes patience to download.
	maxSize  = 16 << 20
	patience = time.Minute
)

type file struct{ name, sum string }

// read returns what r holds if that is the file.
func (f file) read(r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxSize))
	if sum := fmt.Sprintf("%x", sha256.Sum256(content)); err == nil && sum != f.sum {
		err = fmt.Errorf("its SHA-256 sum is %s and should be %s", sum, f.sum)
	}
	return content, err
}

func (f file) verify(path string) error {
	r, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = f.read(r)
	return errors.Join(err, r.Close())
}

// find returns the path of a sound copy of the file.
func (c collection) find(ctx context.Context, f file) (string, error) {
	if dir := os.Getenv(dataEnv); dir != "" {
		for _, path := range []string{filepath.Join(dir, f.name), filepath.Join(dir, c.folder, f.name)} {
			if err := f.verify(path); err == nil {
				return path, nil
			} else if !errors.Is(err, os.ErrNotExist) {
				return "", fmt.Errorf("%s is not the published file: %w", path, err)
			}
		}
	}
	dir, err := cache.Dir("datasets")
	if err != nil {
		return "", fmt.Errorf("there is no folder to download %s into: %w", f.name, err)
	}
	path := filepath.Join(dir, f.name)
	if f.verify(path) == nil {
		return path, nil
	}
	content, err := f.download(ctx, c.address+f.name)
	if ctx.Err() != nil {
		return "", errors.New("the download was interrupted")
	} else if err != nil {
		return "", fmt.Errorf("%w: %s could not be downloaded (%w); get it from %s and name its folder in %s",
			cellenv.ErrUnavailable, f.name, err, c.address+f.name, dataEnv)
	}
	return path, atomicfile.WriteBytes(path, content)
}

func (f file) download(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity") // the sum is that of the packed file
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if cause, ok := errors.AsType[*url.Error](err); ok {
		return nil, cause.Err // without the address, which the caller gives
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	return f.read(response.Body)
}
