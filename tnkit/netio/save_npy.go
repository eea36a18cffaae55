package netio

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/npy"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// SaveMatrix writes a matrix as a .npy file of float64.
func SaveMatrix(path string, m mat.Matrix) error {
	rows, columns := m.Dims()
	return saveArray(path, func(w io.Writer) error {
		return writeArray(w, false, []int{rows, columns}, func(i int, row []float64) { mat.Row(row, i, m) })
	})
}

// SaveComplexMatrix writes a matrix as a .npy file of complex128.
func SaveComplexMatrix(path string, m mat.CMatrix) error {
	rows, columns := m.Dims()
	return saveArray(path, func(w io.Writer) error {
		return writeArray(w, true, []int{rows, columns}, func(i int, row []float64) {
			for j := range columns {
				row[2*j], row[2*j+1] = real(m.At(i, j)), imag(m.At(i, j))
			}
		})
	})
}

// SaveStack writes a network's adjacency matrices as a .npy file of shape
// (snapshots, nodes, nodes). It holds no names and no times.
func SaveStack(path string, net *temporal.Network) error {
	return saveArray(path, func(w io.Writer) error { return writeStack(w, net) })
}

func saveArray(path string, write func(io.Writer) error) error {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".npy" && extension != "" {
		return atomicfile.Saved(fmt.Errorf("cannot write %s: an array is saved as .npy", path))
	}
	return atomicfile.Saved(atomicfile.Write(path, write))
}

func writeStack(w io.Writer, net *temporal.Network) error {
	n := net.Nodes()
	return writeArray(w, false, []int{net.Len(), n, n}, func(t int, matrix []float64) {
		clear(matrix)
		net.Snapshot(t).DoNonZero(func(u, v int, weight float64) { matrix[u*n+v] = weight })
	})
}

// writeArray writes an array whose slices along the first axis come from fill.
func writeArray(w io.Writer, isComplex bool, shape []int, fill func(i int, values []float64)) error {
	size := 1
	if isComplex {
		size = 2
	}
	for _, length := range shape[1:] {
		size *= length
	}
	bytes := 8 * float64(size) * float64(shape[0])
	what := fmt.Sprintf("an array of shape %v", shape)
	if err := limit.Memory(bytes, what, "save a part, or an edge list"); err != nil {
		return err
	}
	values := make([]float64, size)
	err := npy.WriteHeader(w, isComplex, shape...)
	for i := 0; i < shape[0] && err == nil; i++ {
		fill(i, values)
		err = npy.Write(w, values)
	}
	return err
}
