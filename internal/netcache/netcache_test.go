package netcache

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/netio"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (c cache) entries() []string { return testutil.Must(filepath.Glob(filepath.Join(c.dir, "*"))) }

// check loads a file through the cache and without it.
func (c cache) check(t *testing.T, path string, o netio.Options) {
	t.Helper()
	want, wantReport, wantErr := netio.Load(t.Context(), path, o)
	got, report, err := c.load(t.Context(), path, o)
	if err != nil || wantErr != nil || !got.Equal(want) || !reflect.DeepEqual(report, wantReport) {
		t.Errorf("%+v: got %v, %+v, %v; want %v, %+v, %v", o, got, report, err, want, wantReport, wantErr)
	}
}

const links = "time,source,target,weight\n2019-03-31 12:00,a,b,1\n2019-04-01 12:00,a,b,2\n"

func TestEveryLayoutComesBackAndNothingGoesStale(t *testing.T) {
	c, dir := cache{dir: t.TempDir(), capacity: 1e6}, t.TempDir()
	path, nodes := write(t, filepath.Join(dir, "links"), links), write(t, filepath.Join(dir, "nodes"), "id,team\na,x\nb,y\n")
	for i, o := range []netio.Options{{}, {Binary: true}, {Bin: "1h", Zone: "Europe/Amsterdam", Undirected: true}, {Nodes: nodes}} {
		c.check(t, path, o)
		entry := filepath.Join(c.dir, testutil.Must(key(t.Context(), path, o))+suffix)
		before := testutil.Must(os.Stat(entry))
		if c.check(t, path, o); !os.SameFile(before, testutil.Must(os.Stat(entry))) || len(c.entries()) != i+1 {
			t.Errorf("%+v was loaded twice", o)
		}
	}
	for file, content := range map[string]string{path: strings.Replace(links, ",2\n", ",3\n", 1), nodes: "id,team\na,z\nb,y\n"} {
		stamp := testutil.Must(os.Stat(file)).ModTime() // the size and the date stay as they were
		testutil.Must(0, os.Chtimes(write(t, file, content), stamp, stamp))
		c.check(t, path, netio.Options{Nodes: nodes})
	}
}

func TestDamagedEntriesAreMadeAgain(t *testing.T) {
	c, path := cache{dir: t.TempDir(), capacity: 1e6}, write(t, filepath.Join(t.TempDir(), "links"), links)
	c.check(t, path, netio.Options{})
	entry := c.entries()[0]
	sound := string(testutil.Must(os.ReadFile(entry)))
	for i := 0; i < len(sound); i += 7 {
		for _, content := range []string{sound[:i], sound[:i] + string([]byte{sound[i] ^ 0x11}) + sound[i+1:]} {
			if _, _, err := readEntry(t.Context(), write(t, entry, content)); err == nil {
				t.Fatalf("damage at byte %d went unseen", i)
			}
		}
	}
	if c.check(t, path, netio.Options{}); string(testutil.Must(os.ReadFile(entry))) != sound {
		t.Error("the entry was not mended")
	}
}

func TestConcurrentLoadsWhileTheCacheIsDeleted(t *testing.T) {
	c, path := cache{dir: t.TempDir(), capacity: 1e6}, write(t, filepath.Join(t.TempDir(), "links"), links)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for i := range 20 {
				if c.check(t, path, netio.Options{}); i == 10 {
					_ = os.RemoveAll(c.dir) // it may fail while another writes
				}
			}
		})
	}
	wg.Wait()
}

func TestTheLeastRecentlyUsedEntryGoes(t *testing.T) {
	c, path := cache{dir: t.TempDir(), capacity: 1e6}, write(t, filepath.Join(t.TempDir(), "links"), links)
	foreign := write(t, filepath.Join(c.dir, "notes.txt"), "not the cache's")
	entry := func(days int) string {
		return filepath.Join(c.dir, testutil.Must(key(t.Context(), path, netio.Options{Bin: fmt.Sprint(days, "d")}))+suffix)
	}
	for step, days := range []int{2, 3, 2, 4} {
		c.check(t, path, netio.Options{Bin: fmt.Sprint(days, "d")})
		if c.capacity = testutil.Must(os.Stat(entry(days))).Size() * 5 / 2; step < 2 {
			testutil.Must(0, os.Chtimes(entry(days), time.Time{}, time.Unix(int64(1+step), 0)))
		}
	}
	for file, want := range map[string]bool{entry(2): true, entry(3): false, entry(4): true, foreign: true} {
		if _, err := os.Stat(file); (err == nil) != want {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestTheCacheIsPrivateAndOptional(t *testing.T) {
	root, dir := t.TempDir(), t.TempDir()
	large := write(t, filepath.Join(dir, "large"), "t,u,v\n"+strings.Repeat("1,2,3\n", 200_000))
	t.Setenv("XDG_CACHE_HOME", root)
	t.Setenv("HOME", root)
	for _, c := range []struct {
		setting, path string
		entries       int
	}{{"off", large, 0}, {large, large, 0}, {root, write(t, filepath.Join(dir, "small"), links), 0}, {root, large, 1}} {
		t.Setenv(Env, c.setting)
		if _, _, err := Load(t.Context(), c.path, netio.Options{}); err != nil || len(cache{dir: root}.entries()) != c.entries {
			t.Fatalf("%+v: error %v, cache %q", c, err, cache{dir: root}.entries())
		}
	}
	folder := filepath.Join(root, "networks")
	for _, path := range append(cache{dir: folder}.entries(), folder) {
		if mode := testutil.Must(os.Stat(path)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
}
