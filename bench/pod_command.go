package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/cache"
)

func init() {
	rows = append(rows, row{
		name: "pod-command", work: "The whole `tnkit pod` command, cold: 1.5 million rows to 6 modes and their test",
		peer: "pandas and sparse PCA", target: 3, python: "pod.command", tolerance: 1e-8, elsewhere: true,
		input: func(dir string) error {
			if err := buildCommand(dir); err != nil {
				return err
			}
			return atomicfile.Write(filepath.Join(dir, "contacts.csv"), zipfContacts)
		},
		ours: func(dir string) (func() (answer, error), error) {
			return func() (answer, error) { return podCommand(dir) }, nil
		},
	})
}

// zipfContacts writes 1,300 hours of contacts on 60,000 links whose frequencies follow Zipf's law.
func zipfContacts(w io.Writer) error {
	const count, links, people, start, span = 1_500_000, 60_000, 5_000, 1_546_300_800, 1_300 * 3600
	random := rng.New(1, 0)
	ends := make([][2]int, links)
	for j := range ends {
		ends[j] = [2]int{random.IntN(people), random.IntN(people)}
	}
	zipf := rand.NewZipf(random, 1.001, 1, links-1)
	_, err := fmt.Fprintln(w, "time,source,target")
	for i := 0; i < count && err == nil; i++ {
		link := ends[zipf.Uint64()]
		_, err = fmt.Fprintf(w, "%d,%d,%d\n", start+i*span/count, link[0], link[1])
	}
	return err
}

// buildCommand builds tnkit in dir.
func buildCommand(dir string) error {
	build := exec.Command("go", "build", "-o", filepath.Join(dir, "tnkit"), "./cmd/tnkit")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the command: %w: %s", err, out)
	}
	return nil
}

// coldCommand prepares a run of the tnkit that was built in dir, with an empty cache.
func coldCommand(dir string, args ...string) (*exec.Cmd, error) {
	folder, err := os.MkdirTemp(dir, "cache")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(filepath.Join(dir, "tnkit"), args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), cache.Env+"="+folder), os.Stderr
	return cmd, nil
}

// podCommand runs the command in a new process.
func podCommand(dir string) (answer, error) {
	cmd, err := coldCommand(dir, "pod", "contacts.csv", "--bin", "1h", "--rank", "6", "--json")
	if err != nil {
		return nil, err
	}
	printed, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	var object struct{ Eigenvalues []float64 }
	err = json.Unmarshal(printed, &object)
	return answer{"eigenvalues": object.Eigenvalues}, err
}
