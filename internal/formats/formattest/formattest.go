// Package formattest holds what the tests of the file formats share.
package formattest

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/internal/text/table"
)

// Input returns content as the input of a format.
func Input(content string) table.Input {
	return table.Input{Data: io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))}
}

// Text opens an input, and returns its headings, if it has any, and its rows as
// lines of cells between commas. Without columns it gives all.
func Text(open func(table.Input) (table.Table, error), in table.Input, columns ...int) (string, error) {
	opened, err := open(in)
	if err != nil {
		return "", err
	}
	var lines []string
	if names := opened.About().Names; names != nil && columns == nil {
		lines = append(lines, strings.Join(names, ","))
	}
	err = opened.Batches(context.Background(), columns, 1, func(_ int, b *table.Batch) error {
		cells := make([]string, len(b.Columns))
		for row := range b.Rows {
			for k := range cells {
				cells[k] = string(b.Columns[k].Cell(row, nil))
			}
			lines = append(lines, strings.Join(cells, ","))
		}
		return nil
	})
	return strings.Join(lines, "\n"), err
}

// Python runs a script in a folder, with the packages of bench/requirements.txt,
// and returns what it prints.
func Python(t testing.TB, script, folder string) string {
	t.Helper()
	python := filepath.Join(testutil.Root(t), ".tools", "python", "bin", "python")
	if _, err := os.Stat(python); err != nil {
		testutil.Missing(t, `the Python packages are not installed; "make lint" installs them`)
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), python, testutil.Must(filepath.Abs(script)))
	cmd.Dir, cmd.Stderr = folder, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	return string(out)
}
