package xlsx

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tnkit/tnkit/internal/formats/xmlwalk"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/unpack"
)

// archive is a workbook's zip file, whose parts are checked before excelize reads
// them: it sets no limit on nesting, and takes a damaged sheet for a short one.
type archive struct {
	parts          map[string]*zip.File // by name in lower case
	sheetParts     map[string]string    // the names of the sheets' parts, by relationship
	size, unpacked int64
}

// memoryPerByte is the memory that reading takes for each byte of XML.
const memoryPerByte = 6

// inspect applies the limits to the archive, and to the parts that all sheets share.
func inspect(data *io.SectionReader) (*archive, error) {
	reader, err := zip.NewReader(data, data.Size())
	if err != nil {
		return nil, damaged(err)
	}
	a := &archive{parts: map[string]*zip.File{}, sheetParts: map[string]string{}, size: data.Size()}
	for _, file := range reader.File {
		a.parts[strings.ToLower(file.Name)] = file
		// The archive's reader holds a part to the size that it declares.
		a.unpacked += int64(min(file.UncompressedSize64, 2*unpack.MaxBytes))
		if err := unpack.CheckSize(a.unpacked, a.size); err != nil {
			return nil, err
		}
	}
	if err := limit.Memory(memoryPerByte*float64(a.unpacked), "the workbook", "save the sheet as CSV"); err != nil {
		return nil, err
	}
	for _, file := range reader.File {
		shared := slices.Contains([]string{"_rels", "xl", "xl/_rels", "xl/theme"}, path.Dir(file.Name))
		if extension := path.Ext(file.Name); shared && (extension == ".xml" || extension == ".rels") {
			if err := a.walk(file.Name, a.noteSheetPart); err != nil {
				return nil, err
			}
		}
	}
	return a, nil
}

func (a *archive) noteSheetPart(e xmlwalk.Element) error {
	if e.Name == "Relationship" && path.Base(e.Get("Type")) == "worksheet" {
		part, absolute := strings.CutPrefix(e.Get("Target"), "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		a.sheetParts[e.Get("Id")] = part
	}
	return nil
}

func (a *archive) walk(part string, enter func(xmlwalk.Element) error) error {
	file := a.parts[strings.ToLower(part)]
	if file == nil {
		return damaged(fmt.Errorf("it lacks the part %q", part))
	}
	content, err := file.Open()
	if err == nil {
		err = errors.Join(xmlwalk.Walk(content, enter, nil), content.Close())
	}
	return damaged(err)
}

// outline is what excelize's stream of rows does not tell of a sheet. Its other
// functions do, but they take four times as long, and memory for every empty cell.
type outline struct {
	cells  []outlinedCell // those with content, in order
	merged []string       // ranges such as "A2:A5"
}

type outlinedCell struct {
	place
	kind    string // "n" for a number, "b" for a truth value, "e" for an error, and others for text
	style   int
	formula bool
}

// place is a cell's column and row, both counted from 1.
type place struct{ column, row int }

func parsePlace(reference string) (p place, err error) {
	p.column, p.row, err = excelize.CellNameToCoordinates(reference)
	return p, err
}

func (p place) String() string {
	name, _ := excelize.CoordinatesToCellName(p.column, p.row) // the place lies within a sheet
	return name
}

// outline checks a sheet, up to so many rows with content.
func (a *archive) outline(part string, rows int) (*outline, error) {
	var o outline
	var cell outlinedCell
	var last place    // of a cell with content
	var spanned int64 // cells up to the last of each row, for all of which excelize makes room
	err := a.walk(part, func(e xmlwalk.Element) (err error) {
		switch {
		case e.Name == "row" && e.Parent == "sheetData":
			// A row or a cell that names no place follows the one before.
			number, _ := strconv.Atoi(e.Get("r"))
			cell.place = place{0, cmp.Or(number, cell.row+1)}
			if cell.row <= last.row || cell.row > excelize.TotalRows {
				return fmt.Errorf("row %d is out of place", cell.row)
			}
			if rows <= 0 {
				return xmlwalk.ErrStop
			}
		case e.Name == "c":
			style, _ := strconv.Atoi(e.Get("s"))
			cell = outlinedCell{place: place{cell.column + 1, cell.row}, kind: cmp.Or(e.Get("t"), "n"), style: style}
			if reference := e.Get("r"); reference != "" {
				var named place
				named, err = parsePlace(reference)
				cell.column = named.column
			}
		case e.Parent == "c" && cell.place != last:
			if cell.row != last.row {
				last, rows = place{0, cell.row}, rows-1
			}
			if cell.column <= last.column || cell.column > excelize.MaxColumns {
				return fmt.Errorf("a cell of row %d is out of place", cell.row)
			}
			spanned += int64(cell.column - last.column)
			cell.formula = e.Name == "f" // it comes before its value
			o.cells, last = append(o.cells, cell), cell.place
			err = unpack.CheckSize(spanned, a.size)
		case e.Name == "mergeCell":
			o.merged = append(o.merged, e.Get("ref"))
		}
		return err
	})
	return &o, err
}
