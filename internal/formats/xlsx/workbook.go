// Package xlsx reads a sheet of an Excel workbook, with excelize, as text: numbers
// with a point, and dates as in ISO 8601. A notebook's cell does not link it: see
// package sheet.
package xlsx

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tnkit/tnkit/internal/formats/xlsx/sheet"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/internal/text/unpack"
)

type workbook struct {
	*excelize.File
	*archive
	styles   []style
	from1904 bool // day 0 is 1 January 1904
	// uncalculated says that the workbook asks to be calculated when it is opened.
	uncalculated bool
}

type sheetEntry struct {
	name, part string
	hidden     bool
}

// Open is [Read] for a table.
func Open(in table.Input) (table.Table, error) {
	s, err := Read(in)
	if err != nil {
		return nil, err
	}
	return s.Table(in.Data.Size())
}

// Read returns the sheet that the input names, or else the only one that holds a table.
func Read(in table.Input) (s *sheet.Sheet, err error) {
	defer func() {
		if cause := recover(); cause != nil { // excelize takes some parts of a workbook on trust
			s, err = nil, damaged(fmt.Errorf("%v", cause))
		}
	}()
	w := new(workbook)
	if w.archive, err = inspect(in.Data); err != nil {
		return nil, err
	}
	// With both limits alike, no part is unpacked to a temporary file.
	w.File, err = excelize.OpenReader(io.NewSectionReader(in.Data, 0, in.Data.Size()),
		excelize.Options{RawCellValue: true, UnzipSizeLimit: unpack.MaxBytes, UnzipXMLSizeLimit: unpack.MaxBytes})
	if err != nil {
		return nil, damaged(err)
	}
	w.readStyles()
	if properties := w.WorkBook.WorkbookPr; properties != nil {
		w.from1904 = properties.Date1904
	}
	if calculation := w.WorkBook.CalcPr; calculation != nil && calculation.FullCalcOnLoad != nil {
		w.uncalculated = *calculation.FullCalcOnLoad
	}
	entry, err := w.choose(in.Sheet)
	if err != nil {
		return nil, err
	}
	return w.readSheet(entry, excelize.TotalRows)
}

func damaged(err error) error {
	if err == nil || errors.Is(err, limit.ErrTooLarge) {
		return err
	}
	return fmt.Errorf("the workbook is damaged or cut short: %w", err)
}

// sheets lists the sheets that have cells, and so not those that are one chart.
func (w *workbook) sheets() (entries []sheetEntry) {
	for _, s := range w.WorkBook.Sheets.Sheet {
		if part := w.sheetParts[s.ID]; part != "" {
			entries = append(entries, sheetEntry{s.Name, part, s.State != "" && s.State != "visible"})
		}
	}
	return entries
}

// choose returns the sheet of the given name, in any letter case. Without a name
// it returns the one visible sheet that is most like a table: see [breadth].
func (w *workbook) choose(name string) (sheetEntry, error) {
	var names []string
	var visible []sheetEntry
	for _, entry := range w.sheets() {
		if name != "" && strings.EqualFold(strings.TrimSpace(entry.name), strings.TrimSpace(name)) {
			return entry, nil
		}
		names = append(names, entry.name)
		if !entry.hidden {
			visible = append(visible, entry)
		}
	}
	switch {
	case name != "":
		return sheetEntry{}, fmt.Errorf("the workbook has no sheet %q; it has %s", name, list(names))
	case len(visible) == 1:
		return visible[0], nil
	}
	var best sheetEntry
	var candidates []string
	widest := 1
	for _, entry := range visible {
		top, err := w.readSheet(entry, topRows)
		if err != nil {
			return sheetEntry{}, err
		}
		if columns := breadth(top); columns > widest {
			best, widest, candidates = entry, columns, []string{entry.name}
		} else if columns == widest {
			best, candidates = entry, append(candidates, entry.name)
		}
	}
	switch len(candidates) {
	case 0:
		return sheetEntry{}, errors.New("no visible sheet of the workbook holds a table")
	case 1:
		return best, nil
	}
	return sheetEntry{}, fmt.Errorf("the sheets %s could each be the data; set Sheet (--sheet) to one of them, "+
		"or NodeSheet (--node-sheet) for a table of nodes", list(candidates))
}

// list quotes the first few of some names.
func list(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
