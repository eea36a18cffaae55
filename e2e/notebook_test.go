package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

// mayFail begins the source of a cell after whose failure "tnkit run" goes on.
const mayFail = "// This cell may fail.\n"

// newNotebook writes a notebook of code cells into a new folder and returns its path.
func newNotebook(t *testing.T, sources ...string) string {
	t.Helper()
	var cells []map[string]any
	for _, source := range sources {
		metadata := map[string]any{}
		if strings.HasPrefix(source, mayFail) {
			metadata["tags"] = []string{"raises-exception"}
		}
		cells = append(cells, map[string]any{
			"cell_type": "code", "metadata": metadata, "execution_count": nil, "outputs": []any{}, "source": source,
		})
	}
	kernel := map[string]string{"name": "tnkit", "display_name": "Go (tnkit)", "language": "go"}
	path := filepath.Join(t.TempDir(), "my work", "blank.ipynb")
	writeFile(t, path, string(testutil.Must(json.Marshal(map[string]any{
		"nbformat": 4, "nbformat_minor": 4, "cells": cells,
		"metadata": map[string]any{"kernelspec": kernel},
	}))))
	return path
}

// copyTutorial copies the tutorial whose name begins with prefix into a new
// folder and returns its path.
func copyTutorial(t *testing.T, prefix string) string {
	t.Helper()
	paths := tutorials(t, prefix)
	path := filepath.Join(t.TempDir(), "my work", filepath.Base(paths[0]))
	writeFile(t, path, readFile(t, paths[0]))
	return path
}

// tutorials returns the paths of those whose names begin with prefix.
func tutorials(t *testing.T, prefix string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("..", "notebooks", prefix+"*.ipynb"))
	if len(paths) == 0 {
		t.Fatalf("no tutorial begins with %q (%v)", prefix, err)
	}
	return paths
}

// lines is text as notebooks store it, whole or as a list of lines.
type lines string

func (l *lines) UnmarshalJSON(content []byte) error {
	var list []string
	if json.Unmarshal(content, &list) != nil {
		return json.Unmarshal(content, (*string)(l))
	}
	*l = lines(strings.Join(list, ""))
	return nil
}

type storedOutput struct {
	Type string `json:"output_type"`
	Name string
	Text lines
	Data map[string]lines
	// Error is set if the type is "error".
	Error lines `json:"evalue"`
}

type storedCell struct {
	Type    string `json:"cell_type"`
	Count   int    `json:"execution_count"`
	Source  lines
	Outputs []storedOutput
}

// codeCells reads the code cells of a notebook.
func codeCells(t *testing.T, path string) (cells []storedCell) {
	t.Helper()
	var notebook struct{ Cells []storedCell }
	if err := json.Unmarshal([]byte(readFile(t, path)), &notebook); err != nil {
		t.Fatal(err)
	}
	for _, cell := range notebook.Cells {
		if cell.Type == "code" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// text joins what the cell printed, the plain form of what it showed, and its error.
func (c storedCell) text() string {
	var text strings.Builder
	for _, output := range c.Outputs {
		text.WriteString(string(output.Text + output.Data["text/plain"] + output.Error))
	}
	return text.String()
}

// pictures counts the outputs that a viewer without HTML shows as a picture.
func (c storedCell) pictures() (n int) {
	for _, output := range c.Outputs {
		if output.Data["image/png"] != "" {
			n++
		}
	}
	return n
}
