//go:build tnkit_cell

package netio

import "github.com/tnkit/tnkit/internal/formats/xlsx/sheet"

// openWorkbook leaves a workbook to another program. The kernel builds cells with
// this file's tag, which keeps the library for workbooks out of their link.
var openWorkbook = sheet.OpenElsewhere
