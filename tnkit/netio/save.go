package netio

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Save writes a network in the format of the path's extension:
//
//   - ".csv", ".txt" or none: the edge list of [Write], which loads back equal
//   - ".parquet": the same as a plain table, which loads back equal too
//   - ".gexf": a dynamic graph for Gephi
//   - ".graphml": the sum of all snapshots
//   - ".npy": the adjacency matrices, as from [SaveStack]
//
// A further ".gz" packs any but the last, and Parquet, which is packed already.
// Other extensions are refused.
func Save(path string, net *temporal.Network) error {
	write, err := writerFor(path)
	if net == nil {
		err = fmt.Errorf("cannot write %s: the network is nil", path)
	}
	if err == nil {
		err = atomicfile.Write(path, func(w io.Writer) error { return write(w, net) })
	}
	return atomicfile.Saved(err)
}

// CheckSave returns the error that [Save] gives for the path's extension, so
// that a command can refuse it before any work is done.
func CheckSave(path string) error {
	_, err := writerFor(path)
	return err
}

type networkWriter func(io.Writer, *temporal.Network) error

func writerFor(path string) (networkWriter, error) {
	name, packed := strings.CutSuffix(strings.ToLower(path), ".gz")
	var write networkWriter
	switch extension := filepath.Ext(name); {
	case extension == ".csv" || extension == ".txt" || extension == "":
		write = Write
	case extension == ".gexf":
		write = writeGEXF
	case extension == ".graphml":
		write = writeGraphML
	case extension == ".parquet" && !packed:
		write = writeParquet
	case extension == ".npy" && !packed:
		write = writeStack
	default:
		return nil, fmt.Errorf("cannot write %s: a network is saved as .csv, .gexf or .graphml, "+
			"each perhaps with .gz after it, or as .parquet or .npy", path)
	}
	if !packed {
		return write, nil
	}
	return func(w io.Writer, net *temporal.Network) error {
		packer := gzip.NewWriter(w)
		return errors.Join(write(packer, net), packer.Close())
	}, nil
}

// attributeValues returns the values of each attribute, in the order of their names.
func attributeValues(net *temporal.Network) [][]string {
	var attributes [][]string
	for _, name := range net.Attributes() {
		values, _ := net.Attribute(name) // the network has it
		attributes = append(attributes, values)
	}
	return attributes
}

// portable returns text itself if XML and Parquet can hold it. Otherwise it
// returns a percent sign and the text as [escape] writes it.
func portable(text string) string {
	forbidden := func(r rune) bool {
		return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) || r == 0xFFFE || r == 0xFFFF
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, forbidden) {
		return "%" + escape(text)
	}
	return text
}

// portableLabels returns the nodes' names as [portable] gives them. An empty
// name, and one that begins as an escaped one does, is escaped too, so that all
// stay distinct.
func portableLabels(labels []string) []string {
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = portable(label)
		if label == "" || label[0] == '%' {
			names[i] = "%" + escape(label)
		}
	}
	return names
}
