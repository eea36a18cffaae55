// Package cache keeps computed values on disk, so that the cells of a notebook,
// each a process of its own, pay for them once.
//
// An entry is named by a hash of all that it depends on, so it cannot go stale.
// It is written atomically and carries a checksum; one that is damaged is not
// returned.
package cache

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Env names the environment variable that moves the cache, or is "off".
const Env = "TNKIT_CACHE"

// Off reports whether the user has turned the cache off.
func Off() bool { return os.Getenv(Env) == "off" }

// Dir returns a folder of the cache, which only the user can enter.
func Dir(name string) (string, error) {
	root := os.Getenv(Env)
	if root == "" || Off() {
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

// Folder is a folder of entries, which together take at most Capacity bytes.
type Folder struct {
	Dir      string
	Capacity int64
}

// suffix marks the files that a folder may remove.
const suffix = ".tnkit-"

func (f Folder) path(key string) string { return filepath.Join(f.Dir, key+suffix+"entry") }

// makeRoom removes the entries that were used longest ago, until the others take
// at most the given bytes. Unfinished entries, which a killed process leaves, count.
func (f Folder) makeRoom(room int64) error {
	found, err := os.ReadDir(f.Dir)
	if err != nil {
		return err
	}
	var files []fs.FileInfo
	for _, file := range found {
		if info, err := file.Info(); err == nil && strings.Contains(file.Name(), suffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if room -= file.Size(); room < 0 {
			_ = os.Remove(filepath.Join(f.Dir, file.Name())) // another process may have been first
		}
	}
	return nil
}
