package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/testutil"
)

var sections = [][]byte{[]byte("a summary"), nil, bytes.Repeat([]byte{1, 2, 3}, 30)}

func TestDamageIsSeen(t *testing.T) {
	f := Folder{t.TempDir(), 1e6}
	testutil.Must(0, f.Write("key", sections, confirm))
	if got, err := f.Read(t.Context(), "key", 3); err != nil || !slices.EqualFunc(got, sections, bytes.Equal) {
		t.Fatalf("%q, %v", got, err)
	}
	sound := testutil.Must(os.ReadFile(f.path("key")))
	for i := range sound {
		for _, content := range [][]byte{sound[:i], slices.Concat(sound[:i], []byte{sound[i] ^ 0x11}, sound[i+1:])} {
			testutil.Must(0, os.WriteFile(f.path("key"), content, 0o600))
			if _, err := f.Read(t.Context(), "key", 3); err == nil {
				t.Fatalf("damage at byte %d went unseen", i)
			}
		}
	}
}

func confirm() error { return nil }

func TestAnEntryThatIsNotConfirmedLeavesNoFile(t *testing.T) {
	f := Folder{t.TempDir(), 300}
	err := f.Write("key", sections, func() error { return os.ErrInvalid })
	if left := testutil.Must(os.ReadDir(f.Dir)); err == nil || len(left) > 0 {
		t.Errorf("error %v, and files %v", err, left)
	}
}

func TestTheLeastRecentlyUsedEntryGoes(t *testing.T) {
	f := Folder{t.TempDir(), 300} // room for two
	foreign := filepath.Join(f.Dir, "notes.txt")
	testutil.Must(0, os.WriteFile(foreign, make([]byte, 1000), 0o600))
	for i, key := range []string{"old", "newer"} {
		testutil.Must(0, f.Write(key, sections, confirm))
		testutil.Must(0, os.Chtimes(f.path(key), time.Time{}, time.Unix(int64(1+i), 0)))
	}
	testutil.Must(f.Read(t.Context(), "old", 3))
	testutil.Must(0, f.Write("newest", sections, confirm))
	for path, want := range map[string]bool{f.path("old"): true, f.path("newer"): false, f.path("newest"): true,
		foreign: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestAnotherBuildHasOtherKeys(t *testing.T) {
	own := testutil.Must(Key(t.Context(), "x"))
	defer func(revision func() (string, error)) { Revision = revision }(Revision)
	Revision = func() (string, error) { return "another", nil }
	if other := testutil.Must(Key(t.Context(), "x")); other == own {
		t.Error("the keys are the same")
	}
}
