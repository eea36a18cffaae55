package display

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
)

// Save writes the figure to a file in the format of its extension: see
// [Figure.Write]. If that fails, an existing file stays as it was.
//
// Notebook cells seldom look at the error, so in a notebook it is also printed.
func (f Figure) Save(path string) error {
	write, err := f.writer(strings.TrimPrefix(filepath.Ext(path), "."))
	if err != nil {
		err = fmt.Errorf("cannot save %s: %w", path, err)
	} else {
		err = atomicfile.Write(path, write)
	}
	if err != nil && inNotebook() {
		fmt.Fprintln(stderr, "tnkit:", err)
	}
	return err
}

// Write writes the figure in one of these formats:
//
//   - "svg" and "pdf": vector graphics whose text can be edited; shapes that
//     would take a megabyte, as in a large gonum plot, become one image
//   - "png": 288 dots to the inch
//   - "html": a page that needs no other file and no network; its charts are
//     interactive if set-up has obtained ECharts, which the page then carries
//   - "txt": what [Figure.String] returns
//   - "csv", for a table: an undefined value is an empty field, complex
//     numbers take two columns, and text that a spreadsheet would run as a
//     formula gets an apostrophe before it
//   - "json", for a table: an array with an object for each row, null for NaN
//     and infinities, and [re, im] for a complex number
func (f Figure) Write(w io.Writer, format string) error {
	write, err := f.writer(format)
	if err != nil {
		return err
	}
	return write(w)
}

func (f Figure) writer(format string) (func(io.Writer) error, error) {
	if f.err != nil {
		return nil, f.err
	}
	if f.body == nil {
		return nil, errors.New("the figure is empty")
	}
	var content []byte
	var err error
	switch format = strings.ToLower(format); format {
	case "svg":
		content = f.record().light().sharpened().svg(f.description())
	case "png":
		content = f.record().png()
	case "pdf":
		content, err = f.record().light().pdf(f.description())
	case "html", "htm":
		content = []byte(f.document())
	case "txt":
		content = []byte(f.String() + "\n")
	case "csv", "json":
		t, ok := f.body.(table)
		if !ok {
			return nil, fmt.Errorf("only a table can be written as %s; this figure can be svg, png, pdf, html or txt", format)
		}
		if format == "csv" {
			return t.writeCSV, nil
		}
		return t.writeJSON, nil
	default:
		err = fmt.Errorf("the format %q is not one of svg, png, pdf, html, txt, csv and json", format)
	}
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}, err
}
