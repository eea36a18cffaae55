package gof_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func merge(t *testing.T, paths ...string) (*gof.Result, error) {
	shards, err := gof.ReadShards(paths...)
	if err != nil {
		return nil, err
	}
	return gof.Merge(t.Context(), shards...)
}

func TestMergedShardsAreExactlyTheWholeTest(t *testing.T) {
	observed := testutil.Must(generators.Persistence(small))
	amsterdam := testutil.Must(time.LoadLocation("Europe/Amsterdam"))
	observed = observed.WithAxis(temporal.Axis{Unit: temporal.Day,
		Origin: time.Date(2024, 10, 26, 0, 0, 0, 0, amsterdam)})
	opts := gof.Options{Replicates: 23, Seed: 1<<64 - 1, Level: 0.1, Name: "small"}
	want := testutil.Must(gof.Fit(t.Context(), observed, small.Draw, opts))
	for _, shards := range []int{1, 4, 23} {
		folder := filepath.Join(t.TempDir(), "new [folder]")
		var paths []string
		for shard := shards; shard > 0; shard-- {
			paths = append(paths, testutil.Must(testutil.Must(gof.Simulate(t.Context(), observed, small.Draw, opts,
				shard, shards)).Save(folder)))
		}
		for _, got := range []*gof.Result{testutil.Must(merge(t, folder)), testutil.Must(merge(t, paths...))} {
			if fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) || !got.Axis.Date(3).Equal(want.Axis.Date(3)) {
				t.Fatalf("%d shards give\n%+v\nwant\n%+v", shards, got, want)
			}
		}
	}
}

func TestBadShardsAreRefusedByName(t *testing.T) {
	observed, opts := testutil.Must(generators.Persistence(small)), gof.Options{Replicates: 10}
	save := func(net *temporal.Network, model gof.Model, opts gof.Options, shard, shards int) string {
		return testutil.Must(testutil.Must(gof.Simulate(t.Context(), net, model, opts, shard,
			shards)).Save(t.TempDir()))
	}
	var good []string
	for shard := range 5 {
		good = append(good, save(observed, small.Draw, opts, shard+1, 5))
	}
	refused := func(paths []string, wants ...string) {
		t.Helper()
		_, err := merge(t, paths...)
		for _, want := range wants {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("error %v, want %s", err, want)
			}
		}
	}
	refused(good[:4], "shard 5 of 5 is missing")
	refused([]string{good[1], good[4]}, "shards 1,3-4 of 5 are missing")
	again := save(observed, small.Draw, opts, 2, 5)
	refused(append(good[:5:5], again), "shard 2 of 5 ("+again+") repeats", good[1])
	refused([]string{t.TempDir()}, "holds no .shard files")

	other := small
	other.Seed, other.Persistence = 1, new(0.5)
	for want, stray := range map[string]string{
		"another observed network":       save(testutil.Must(generators.Persistence(other)), small.Draw, opts, 1, 5),
		"its model draws other networks": save(observed, other.Draw, opts, 1, 5),
		"number of shards is 2, not 5":   save(observed, small.Draw, opts, 1, 2),
		"replicates is 11, not 10":       save(observed, small.Draw, gof.Options{Replicates: 11}, 1, 5),
		"seed is 7, not 0":               save(observed, small.Draw, gof.Options{Replicates: 10, Seed: 7}, 1, 5),
		"spectrum (SignPhase)": save(observed, small.Draw, gof.Options{Replicates: 10,
			Statistics: []gof.Statistic{gof.Spectrum(magnetic.Options{SignPhase: true})}}, 1, 5),
	} {
		refused(append([]string{stray}, good[1:]...), stray+") does not belong", want)
	}

	whole, bad := testutil.Must(os.ReadFile(good[0])), filepath.Join(t.TempDir(), "bad.shard")
	damaged := func(content []byte, want string) {
		t.Helper()
		if err := os.WriteFile(bad, content, 0o600); err != nil {
			t.Fatal(err)
		}
		refused(append([]string{bad}, good[1:]...), bad, want)
	}
	for _, length := range []int{0, 5, 60, len(whole) / 2, len(whole) - 8, len(whole) - 1} {
		damaged(whole[:length], "is truncated")
	}
	flipped := slices.Clone(whole)
	flipped[len(flipped)-6] ^= 1
	damaged(flipped, "checksum")
	damaged(slices.Concat(whole, whole), "more values")
	damaged([]byte("time,source,target\n"), "cannot be read as a shard")
	damaged(zipped([]byte("time,source,target\n")), "another kind of file")
	damaged(zipped([]byte("tnkit gof shard 3\n")), "use a newer tnkit")
}

func zipped(content []byte) []byte {
	var b bytes.Buffer
	z := testutil.Must(gzip.NewWriterLevel(&b, gzip.NoCompression))
	testutil.Must(z.Write(content))
	testutil.Must(0, z.Close())
	return b.Bytes()
}

func TestSaveNeverReplacesAnotherTestsShard(t *testing.T) {
	observed, folder := testutil.Must(generators.Persistence(small)), t.TempDir()
	save := func(seed uint64) error {
		_, err := testutil.Must(gof.Simulate(t.Context(), observed, small.Draw, gof.Options{Replicates: 2, Seed: seed},
			1, 1)).Save(folder)
		return err
	}
	if first, again, other := save(1), save(1), save(2); first != nil || again != nil || other == nil ||
		testutil.Must(merge(t, folder)).Seed != 1 {
		t.Errorf("saving gives %v, again %v, and with another seed %v", first, again, other)
	}
}

func TestShardNumbersAreChecked(t *testing.T) {
	for _, c := range [][2]int{{0, 3}, {4, 3}, {1, 0}, {1, 11}} {
		if _, err := gof.Simulate(t.Context(), carrying(1), gof.Shuffle(carrying(1)), gof.Options{Replicates: 10}, c[0],
			c[1]); err == nil {
			t.Errorf("shard %d of %d of 10 replicates is accepted", c[0], c[1])
		}
	}
}

// The files hold the curves of TestWorkedByHand. Every release must read them.
func TestFormatVersion1Opens(t *testing.T) {
	r := testutil.Must(merge(t, "testdata/v1"))
	c := r.Checks[0]
	got := fmt.Sprintln(r.Model, r.Replicates, r.Seed, r.Level, r.P, r.Axis.Label(1), c.Name, c.Observed, c.Mean, c.Low,
		c.High)
	if want := "sample 4 7 0.4 0.2 2024-01-02 weight [10 6] [2.5 6] [2 5] [4 8]\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

// The shards hold a test with the default statistics, and the JSON file what the
// release that wrote them printed for their merge.
func TestTheDefaultTestOfFormatVersion1KeepsItsMeaning(t *testing.T) {
	var want struct {
		P      float64
		Curves []struct {
			Name      string
			P         float64
			Low, High []float64
		}
	}
	testutil.Must(0, json.Unmarshal(testutil.Must(os.ReadFile("testdata/v1-default/merged.json")), &want))
	got := testutil.Must(merge(t, "testdata/v1-default"))
	if got.P != want.P || len(got.Checks) != 8 {
		t.Fatalf("p = %g with %d curves, want %g", got.P, len(got.Checks), want.P)
	}
	for i, c := range want.Curves {
		check := got.Checks[i]
		testutil.Close(t, c.Name, slices.Concat(check.Low, check.High, []float64{check.P}),
			append(append(c.Low, c.High...), c.P), 1e-12)
	}
	if _, err := merge(t, "testdata/v1-default", "testdata/v2"); err == nil ||
		!strings.Contains(err.Error(), "version 2, not 1") {
		t.Errorf("shards of two formats give %v", err)
	}
}

func TestFormatVersion2Opens(t *testing.T) {
	r := testutil.Must(merge(t, "testdata/v2"))
	last := r.Checks[len(r.Checks)-1]
	got := fmt.Sprintf("%s; %s; %q; %d doubt; %s over %s from %d; %d", r.Focal, r.Provenance.Input,
		r.Provenance.Settings,
		len(r.Provenance.DoubtCodes), last.Name, last.Over, last.First, r.Replicates)
	want := `CR15; sample.csv; ["contracted around CR15" "Replicates 4"]; 1 doubt; ` +
		"cycle strength over period from 2; 4"
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func FuzzReadShards(f *testing.F) {
	sample := testutil.Must(os.ReadFile("testdata/v1/1-of-2.shard"))
	content := testutil.Must(io.ReadAll(testutil.Must(gzip.NewReader(bytes.NewReader(sample)))))
	f.Add(content)
	sample = testutil.Must(os.ReadFile("testdata/v2/1-of-1.shard"))
	f.Add(testutil.Must(io.ReadAll(testutil.Must(gzip.NewReader(bytes.NewReader(sample))))))
	f.Add(bytes.Replace(bytes.Replace(content, []byte(`"shards":2`), []byte(`"shards":1`), 1), []byte(`"replicates":4`),
		[]byte(`"replicates":2`), 1))
	path := filepath.Join(f.TempDir(), "fuzz.shard")
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(path, zipped(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if r, err := merge(t, path); err == nil && !(r.P > 0 && r.P <= 1) {
			t.Errorf("p = %g", r.P)
		}
	})
}
