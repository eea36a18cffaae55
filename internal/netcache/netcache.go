// Package netcache keeps loaded networks on disk, so that the cells of a notebook,
// each a process of its own, pay for a large file once.
//
// An entry is named by a hash of the content of the files and of the options,
// so it cannot go stale. It is written atomically and carries a checksum; one
// that is damaged is made again. Trouble with the cache never fails a load.
package netcache

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// revision is part of every key. It is a hash of the code that makes entries,
// so that no release is served another's. A test fails until it is up to date.
const revision = "ab70e18e78250037"

// Env names the environment variable that moves the cache, or is "off".
const Env = "TNKIT_CACHE"

// cache is a folder of entries.
type cache struct {
	dir string
	// Files smaller than least load about as fast as they are looked up. All
	// entries together take at most capacity.
	least, capacity int64
}

const suffix = ".tnkit-network"

// Dir returns a folder of the cache, which only the user can enter.
func Dir(name string) (string, error) {
	root := os.Getenv(Env)
	if root == "" || root == "off" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		root = filepath.Join(user, "tnkit")
	}
	dir := filepath.Join(root, name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return "", err
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); ok && int(owner.Uid) != os.Geteuid() {
		return "", fmt.Errorf("%s belongs to another user", dir)
	}
	if info.Mode().Perm() != 0o700 {
		err = os.Chmod(dir, 0o700)
	}
	return dir, err
}

// Load is [netio.Load] through the cache.
func Load(ctx context.Context, path string, o netio.Options) (*temporal.Network, *netio.Report, error) {
	c := cache{least: 1e6, capacity: 4e9}
	if info, err := os.Stat(path); err != nil || info.Size() < c.least || os.Getenv(Env) == "off" {
		return netio.Load(ctx, path, o)
	}
	var err error
	if c.dir, err = Dir("networks"); err != nil {
		return netio.Load(ctx, path, o)
	}
	return c.load(ctx, path, o)
}

func (c cache) load(ctx context.Context, path string, o netio.Options) (*temporal.Network, *netio.Report, error) {
	name, err := key(ctx, path, o)
	if err != nil {
		return netio.Load(ctx, path, o)
	}
	entry := filepath.Join(c.dir, name+suffix)
	if net, report, err := readEntry(ctx, entry); err == nil {
		atomicfile.Protect(path, o.Nodes, o.Regions)
		_ = os.Chtimes(entry, time.Time{}, time.Now()) // only the order of eviction depends on it
		return net, report, nil
	}
	net, report, err := netio.Load(ctx, path, o)
	if err != nil {
		return nil, nil, err
	}
	// A file that changed meanwhile may not be the one that the key describes.
	if again, err := key(ctx, path, o); err == nil && again == name {
		_ = c.store(entry, sections(net, report)) // the next load tries again
	}
	return net, report, nil
}

// key hashes all that a load depends on.
func key(ctx context.Context, path string, o netio.Options) (string, error) {
	hash := xxh3.New()
	fmt.Fprintf(hash, "%s %s %#v", revision, runtime.GOARCH, o)
	for _, path := range []string{path, o.Nodes, o.Regions} {
		if path == "" {
			continue
		}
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
	if err != nil || !info.Mode().IsRegular() || info.Size() > delimited.MaxBytes { // a pipe can be read only once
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
		if sums[i] = xxh3.Hash128(buffer[:n]); err == io.EOF {
			return nil
		}
		return err
	})
}

// store makes room for an entry, by removing those that were used longest ago,
// and writes it.
func (c cache) store(entry string, sections [][]byte) error {
	room := c.capacity
	for _, section := range sections {
		room -= int64(len(section))
	}
	if room < 0 {
		return nil
	}
	found, err := os.ReadDir(c.dir)
	if err != nil {
		return err
	}
	var files []fs.FileInfo // unfinished ones too, which a killed process leaves
	for _, file := range found {
		if info, err := file.Info(); err == nil && strings.Contains(file.Name(), suffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if room -= file.Size(); room < 0 {
			_ = os.Remove(filepath.Join(c.dir, file.Name())) // another process may have been first
		}
	}
	return writeEntry(entry, sections)
}
