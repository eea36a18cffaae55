// Command sheetreader reads workbooks for a notebook's cells: see package sheet.
// It takes the workbook on standard input and the sheet's name, which may be
// empty, as its argument. It prints the sheet as JSON.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tnkit/tnkit/internal/formats/xlsx"
	"github.com/tnkit/tnkit/internal/text/table"
)

func main() {
	if err := run(strings.Join(os.Args[1:], " ")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(name string) error {
	content, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	data := io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	sheet, err := xlsx.Read(table.Input{Data: data, Sheet: name})
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(sheet)
}
