package display

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// Save writes the figure to a file in the format of its extension: see
// [Figure.Write]. If that fails, an existing file stays as it was.
//
// Notebook cells seldom look at the error, so in a notebook it fails the cell.
func (f Figure) Save(path string) error {
	write, err := f.writer(strings.TrimPrefix(filepath.Ext(path), "."))
	if err != nil {
		return atomicfile.Saved(fmt.Errorf("cannot save %s: %w", path, err))
	}
	return atomicfile.Saved(atomicfile.Write(path, write))
}

// Write writes the figure in one of these formats:
//
//   - "svg" and "pdf": vector graphics whose text can be edited; shapes that
//     would take a megabyte, as in a large gonum plot, become one image
//   - "png": 300 dots to the inch, or those of [Figure.DPI]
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
		content = f.record().Light().Sharpened().SVG(f.description())
	case "png":
		content, err = f.png()
	case "pdf":
		content, err = f.record().Light().PDF(f.description())
	case "html", "htm":
		content = []byte(f.document())
	case "txt":
		content = []byte(f.String() + "\n")
	case "csv", "json":
		t, ok := f.body.(table)
		if !ok {
			return nil, fmt.Errorf("only a table can be written as %s; this figure can be svg, png, pdf, html or txt",
				format)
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

// DPI sets the resolution of the figure's PNG file, from 24 to 2,400 dots to the
// inch. Without it the file has the 300 that journals ask for.
func (f Figure) DPI(dots int) Figure {
	const least, most = 24, 2400
	if dots < least || dots > most {
		return failuref("a PNG file takes %d to %d dots to the inch, not %d", least, most, dots)
	}
	f.dpi = float64(dots)
	return f
}

func (f Figure) png() ([]byte, error) {
	const usualDPI = 300
	const mostPixels = 200e6 // more than the largest figure has at the usual resolution
	p, dpi := f.record(), cmp.Or(f.dpi, usualDPI)
	scale := dpi / canvas.PixelsPerInch
	pixels := p.W * scale * p.H * scale
	if pixels > mostPixels {
		return nil, fmt.Errorf("at %g dots to the inch the picture would have %.0f million pixels, but the most is "+
			"%.0f million: lower its DPI, or save it as PDF", dpi, pixels/1e6, mostPixels/1e6)
	}
	const bytesPerPixel = 6 // four of colour, one of the brush and one of the indexed copy
	if err := limit.Memory(bytesPerPixel*pixels, "the PNG picture", "lower its DPI"); err != nil {
		return nil, err
	}
	return p.PNG(scale), nil
}
