package netio

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/tnkit/tnkit/internal/system/cache"
	"github.com/tnkit/tnkit/internal/testutil"
)

func entries(dir string) []string { return testutil.Must(filepath.Glob(filepath.Join(dir, "*"))) }

// checkCached loads a file through the cache and without it.
func checkCached(t *testing.T, folder cache.Folder, path string, o Options) *Record {
	t.Helper()
	want := testutil.Must(LoadRecord(t.Context(), []string{path}, o))
	got := testutil.Must(loadThrough(t.Context(), folder, inputs{paths: []string{path}}, o))
	if !got.Network.Equal(want.Network) || !reflect.DeepEqual(got.Report, want.Report) ||
		!reflect.DeepEqual(got.Network.Provenance(), want.Network.Provenance()) {
		t.Errorf("%+v: got %v, %+v; want %v, %+v", o, got.Network, got.Report, want.Network, want.Report)
	}
	if a, b := testutil.Must(
		got.Events(t.Context()),
	), testutil.Must(
		want.Events(t.Context()),
	); !reflect.DeepEqual(
		a.Rows(),
		b.Rows(),
	) {
		t.Errorf("%+v: the log has %v, want %v", o, a.Rows(), b.Rows())
	}
	return got
}

const twoDays = "time,source,target,weight\n2019-03-31 12:00,a,b,1\n2019-04-01 12:00,a,b,2\n"

func TestEveryLayoutComesBackAndNothingGoesStale(t *testing.T) {
	folder := cache.Folder{Dir: t.TempDir(), Capacity: 1e6}
	path, nodes := write(t, "links", twoDays), write(t, "nodes", "id,team\na,x\nb,y\n")
	for i, o := range []Options{{}, {Binary: true}, {Bin: "1h", Zone: "Europe/Amsterdam", Undirected: true},
		{Nodes: nodes}} {
		checkCached(t, folder, path, o)
		before := entries(folder.Dir)
		for _, entry := range before {
			testutil.Must(0, os.Chmod(entry, 0o400)) // an entry that is written again has another mode
		}
		checkCached(t, folder, path, o)
		for _, entry := range entries(folder.Dir) {
			if len(before) != i+1 || testutil.Must(os.Stat(entry)).Mode() != 0o400 {
				t.Errorf("%+v was loaded twice", o)
			}
		}
	}
	earlier := checkCached(t, folder, path, Options{})
	for file, content := range map[string]string{path: swap(twoDays, ",2\n", ",3\n"), nodes: "id,team\na,z\nb,y\n"} {
		stamp := testutil.Must(os.Stat(file)).ModTime() // the size and the date stay as they were
		testutil.Must(0, os.WriteFile(file, []byte(content), 0o600))
		testutil.Must(0, os.Chtimes(file, stamp, stamp))
		checkCached(t, folder, path, Options{Nodes: nodes})
	}
	if _, err := earlier.Events(t.Context()); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("the log of a file that has changed: %v", err)
	}
}

func TestConcurrentLoadsWhileTheCacheIsDeleted(t *testing.T) {
	folder, path := cache.Folder{Dir: t.TempDir(), Capacity: 1e6}, write(t, "links", twoDays)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for i := range 10 {
				if checkCached(t, folder, path, Options{}); i == 5 {
					_ = os.RemoveAll(folder.Dir) // it may fail while another writes
				}
			}
		})
	}
	wg.Wait()
}

func TestTheCacheIsPrivateAndOptional(t *testing.T) {
	root, large := t.TempDir(), write(t, "large", "t,u,v\n"+strings.Repeat("1,2,3\n", 200_000))
	t.Setenv("XDG_CACHE_HOME", root)
	t.Setenv("HOME", root)
	for _, c := range []struct {
		setting, path string
		entries       int
	}{{"off", large, 0}, {large, large, 0}, {root, write(t, "small", twoDays), 0}, {root, large, 1}} {
		t.Setenv(cache.Env, c.setting)
		if _, err := LoadCached(
			t.Context(),
			[]string{c.path},
			Options{},
		); err != nil ||
			len(entries(root)) != c.entries {
			t.Fatalf("%+v: error %v, cache %q", c, err, entries(root))
		}
	}
	folder := filepath.Join(root, "networks")
	for _, path := range append(entries(folder), folder) {
		if mode := testutil.Must(os.Stat(path)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
}
