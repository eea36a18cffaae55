//go:build !tnkit_cell

package netio

import "github.com/tnkit/tnkit/internal/formats/xlsx"

// openWorkbook reads a workbook within this program.
var openWorkbook = xlsx.Open
