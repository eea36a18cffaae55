package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/pod"
)

// SNAP's email-Eu-core may not be redistributed. The row runs where the folder
// that TNKIT_DATA names, or the data beside the repository, has it.
func init() {
	folder := cmp.Or(os.Getenv("TNKIT_DATA"), filepath.Join("..", "shared", "data"))
	source := filepath.Join(folder, "snap", "email-Eu-core-temporal.txt.gz")
	if _, err := os.Stat(source); err != nil {
		return
	}
	rows = append(rows, row{
		name: "pod-email", work: "email-Eu-core, file to daily POD, 10 modes", peer: "pandas and sparse PCA",
		target: 2.5, python: "pod.email", tolerance: 1e-8,
		input: func(dir string) error {
			content, err := os.ReadFile(source)
			if err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(dir, "email.txt.gz"), content, 0o600)
		},
		ours: func(dir string) (func() (answer, error), error) {
			return func() (answer, error) { return emailPOD(filepath.Join(dir, "email.txt.gz")) }, nil
		},
	})
}

func emailPOD(path string) (answer, error) {
	net, _, err := netio.Load(context.Background(), path, netio.Options{Columns: "source,target,time", Bin: "1d"})
	if err != nil {
		return nil, err
	}
	r, err := pod.Fit(context.Background(), net, pod.Options{})
	if err != nil {
		return nil, err
	}
	return answer{"eigenvalues": r.Eigenvalues, "coordinates": mat.DenseCopyOf(r.Coordinates.T()).RawMatrix().Data}, nil
}
