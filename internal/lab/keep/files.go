package keep

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"

	"github.com/tnkit/tnkit/internal/system/cache"
)

// pipeEnv begins the names of the variables that hold GoNB's pipes.
const pipeEnv = "GONB_PIPE"

// FileWatcher is told by package os of every file that the program opens or
// asks about. Its methods are those of the standard library's internal/testlog.Interface.
type FileWatcher interface {
	Getenv(key string)
	Stat(file string)
	Open(file string)
	Chdir(dir string)
}

// A look is one way in which a path was used. Opening a folder shows its entries, and asking about it does not.
type look struct {
	path   string
	opened bool
}

// stamps holds the state of each path when it was first looked at.
type stamps map[look]string

// firstChanged returns a path that has changed since, or "".
func (s stamps) firstChanged() string {
	for l, stamp := range s {
		if l.stamp() != stamp || stamp == unrepeatable {
			return l.path
		}
	}
	return ""
}

// adopt adds the stamps of the paths that s lacks.
func (s stamps) adopt(more stamps) {
	for l, stamp := range more {
		if _, known := s[l]; !known {
			s[l] = stamp
		}
	}
}

// unrepeatable is the stamp of a pipe or a device, which gives something else at every reading.
const unrepeatable = "unrepeatable"

// stamp describes the path's present state. It does without package os, which would report back.
func (l look) stamp() string {
	var info unix.Stat_t
	if err := unix.Stat(l.path, &info); err != nil {
		return err.Error()
	}
	switch kind := info.Mode & unix.S_IFMT; {
	case kind == unix.S_IFREG:
		// The time of the last change of status shows an edit even if the time of modification was set back.
		return fmt.Sprint(info.Ino, info.Size, info.Mtim, info.Ctim)
	case !l.opened:
		return fmt.Sprint("kind ", kind)
	case kind == unix.S_IFDIR:
		return entriesOf(l.path)
	}
	return unrepeatable
}

func entriesOf(dir string) string {
	descriptor, err := syscall.Open(dir, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return err.Error()
	}
	folder := os.NewFile(uintptr(descriptor), dir)
	defer func() { _ = folder.Close() }() // it was only read
	names, err := folder.Readdirnames(0)
	slices.Sort(names)
	return fmt.Sprint(xxh3.HashString(strings.Join(names, "/")), err)
}

// fileWatcher is the program's one FileWatcher.
type fileWatcher struct {
	install sync.Once
	ignored []string

	mu      sync.Mutex
	current stamps // nil between evaluations
	all     stamps
}

var watcher = &fileWatcher{all: stamps{}}

// during returns what was looked at while work ran.
func (w *fileWatcher) during(install func(FileWatcher), work func()) stamps {
	w.install.Do(func() {
		// These say nothing of a value: the machine's state, the way to the notebook, and the cache of loaded files.
		w.ignored = []string{"/proc", "/sys", os.DevNull, os.Getenv(pipeEnv), os.Getenv(pipeEnv + "_BACK")}
		if dir, err := cache.Dir("networks"); err == nil {
			w.ignored = append(w.ignored, absolute(dir))
		}
		install(w)
	})
	seen := stamps{}
	w.record(seen)
	work()
	w.record(nil)
	w.all.adopt(seen)
	return seen
}

func (w *fileWatcher) record(into stamps) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.current = into
}

func (w *fileWatcher) sinceStart() stamps { return maps.Clone(w.all) }

func (w *fileWatcher) Getenv(string)    {} // the whole environment is compared
func (w *fileWatcher) Chdir(string)     {} // and so is the working folder
func (w *fileWatcher) Stat(file string) { w.note(look{file, false}) }
func (w *fileWatcher) Open(file string) { w.note(look{file, true}) }

func (w *fileWatcher) note(l look) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.current == nil {
		return
	}
	l.path = absolute(l.path)
	ignored := slices.ContainsFunc(w.ignored, func(root string) bool {
		return root != "" && strings.HasPrefix(l.path+"/", root+"/")
	})
	if _, known := w.current[l]; !known && !ignored {
		w.current[l] = l.stamp()
	}
}

// absolute is filepath.Abs without package os, and without cleaning, which would misread ".." after a symbolic link.
func absolute(path string) string {
	if folder, err := syscall.Getwd(); err == nil && !filepath.IsAbs(path) {
		return folder + "/" + path
	}
	return path
}
