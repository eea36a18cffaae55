// Package sheet is a workbook's sheet as text, and the way by which a notebook's
// cell obtains one. Linking the library that reads workbooks would slow every
// cell by two fifths, so a cell leaves that to the program sheetreader.
package sheet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/tnkit/tnkit/internal/formats/grid"
	"github.com/tnkit/tnkit/internal/text/table"
)

// ReaderEnv names the environment variable that has the path of sheetreader.
const ReaderEnv = "TNKIT_SHEET_READER"

// Sheet holds the cells that are not empty.
type Sheet struct {
	Rows   []Row
	Doubts []table.Doubt
	// Unreadable says, for the columns that cannot be used, why not.
	Unreadable map[int]string
}

// Row is a row under its number in the sheet, counted from 1.
type Row struct {
	Number int    `json:"n"`
	Cells  []Cell `json:"c"`
}

// Cell is a text in a column, counted from 0.
type Cell struct {
	Column int    `json:"c"`
	Text   string `json:"t"`
}

// Table returns the sheet as a table. The size of its file bounds its text.
func (s *Sheet) Table(fileSize int64) (table.Table, error) {
	g := grid.New(fileSize)
	g.Facts.Doubts = s.Doubts
	for column, reason := range s.Unreadable {
		g.Refuse(column, errors.New(reason))
	}
	for _, row := range s.Rows {
		for _, cell := range row.Cells {
			if err := g.Set(cell.Column, []byte(cell.Text)); err != nil {
				return nil, fmt.Errorf("row %d: %w", row.Number, err)
			}
		}
		if err := g.EndRow(row.Number); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// OpenElsewhere has sheetreader read a workbook.
func OpenElsewhere(in table.Input) (table.Table, error) {
	var complaint strings.Builder
	reader := exec.Command(os.Getenv(ReaderEnv), "-sheet="+in.Sheet)
	reader.Stdin, reader.Stderr = io.NewSectionReader(in.Data, 0, in.Data.Size()), &complaint
	printed, err := reader.Output()
	if complaint.Len() > 0 && err != nil {
		return nil, errors.New(strings.TrimSpace(complaint.String()))
	}
	var s Sheet
	if err == nil {
		err = json.Unmarshal(printed, &s)
	}
	if err != nil {
		return nil, fmt.Errorf(`the kernel's reader of workbooks failed (%w); run "tnkit install" again`, err)
	}
	return s.Table(in.Data.Size())
}
