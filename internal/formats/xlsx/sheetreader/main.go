// Command sheetreader reads workbooks for a notebook's cells: see package sheet.
// It takes the workbook on standard input, and prints the sheet as JSON.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/tnkit/tnkit/internal/formats/xlsx"
	"github.com/tnkit/tnkit/internal/text/table"
)

func main() {
	name := flag.String("sheet", "", "the sheet's name, if several could be the data")
	flag.Parse()
	if err := run(*name); err != nil {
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
