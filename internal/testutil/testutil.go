// Package testutil holds what the tests of several packages share.
package testutil

import (
	"encoding/json"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Tests run under one memory limit, so that the same work is refused on every machine.
func init() {
	if os.Getenv("TNKIT_MEMORY_GB") == "" {
		_ = os.Setenv("TNKIT_MEMORY_GB", "4") // the name is valid
	}
}

// Root returns the folder that holds the module's go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the tests must run inside the repository")
	return ""
}

// Missing skips the test for lack of something optional. In CI, where nothing
// may be lacking, it fails the test instead.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("a test may not skip in CI: %s", reason)
	}
	t.Skip(reason)
}

// Data returns the path of a real data file, such as "snap/CollegeMsg.txt.gz".
// Most of these may not be redistributed, so they live beside the repository.
func Data(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", "data", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the real data file "+name+" is not beside the repository")
	}
	return path
}

// Fixture decodes testdata/fixtures/NAME.json into v.
func Fixture(t testing.TB, name string, v any) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(Root(t), "testdata", "fixtures", name+".json"))
	if err == nil {
		err = json.Unmarshal(content, v)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Must returns v, and panics, which fails the test, if err is not nil.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Close fails the test unless got and want agree entry by entry within tol.
// NaN agrees with NaN alone.
func Close(t testing.TB, what string, got, want []float64, tol float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%s: %d values, want %d", what, len(got), len(want))
		return
	}
	for i, w := range want {
		if got[i] != w && !(math.Abs(got[i]-w) <= tol) && (!math.IsNaN(w) || !math.IsNaN(got[i])) {
			t.Errorf("%s[%d] = %.15g, want %.15g within %g", what, i, got[i], w, tol)
			return
		}
	}
}

// Complexes converts a fixture's [re, im] pairs.
func Complexes(pairs [][2]float64) []complex128 {
	values := make([]complex128, len(pairs))
	for i, p := range pairs {
		values[i] = complex(p[0], p[1])
	}
	return values
}

// SameSpectrum fails the test unless got and want are the same multiset within tol.
func SameSpectrum(t testing.TB, what string, got, want []complex128, tol float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%s: %d values %v, want %d %v", what, len(got), got, len(want), want)
		return
	}
	left := slices.Clone(got)
	for _, w := range want {
		nearest := 0
		for i, g := range left {
			if cmplx.Abs(g-w) < cmplx.Abs(left[nearest]-w) {
				nearest = i
			}
		}
		if !(cmplx.Abs(left[nearest]-w) <= tol) {
			t.Errorf("%s: nothing within %g of %v; the nearest is %v", what, tol, w, left[nearest])
			return
		}
		left = slices.Delete(left, nearest, nearest+1)
	}
}
