package nbrun

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
)

// Every page that run.py exports has this tag within its first bytes, and no other program writes it.
const (
	pageMark      = `<script src="data:text/javascript,">`
	pageMarkReach = 4096
)

// CheckPage refuses a path at which there is anything but the page of an earlier run.
func CheckPage(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	start, err := io.ReadAll(io.LimitReader(file, pageMarkReach))
	if err == nil && !bytes.Contains(start, []byte(pageMark)) {
		err = fmt.Errorf("--html would replace %s, which \"tnkit run\" did not write; "+
			"move that file or, if a cell saves it, give it or the notebook another name", path)
	}
	return err
}

// WritePage writes the page of a run, unless [CheckPage] refuses.
func WritePage(path string, page []byte) error {
	if err := CheckPage(path); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, page)
}
