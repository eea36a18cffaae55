package netio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/text/csvtext"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// The first line of a saved network is its signature and the format's version.
// Every later release must read every earlier version.
const (
	signature   = "# tnkit network"
	version     = 1
	savedHeader = "snapshot,time,source,target,weight"
)

// Save writes a network to a file, as [Write] does, and packs it if the path
// ends in ".gz".
func Save(path string, net *temporal.Network) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		if !strings.HasSuffix(strings.ToLower(path), ".gz") {
			return Write(w, net)
		}
		packed := gzip.NewWriter(w)
		return errors.Join(Write(packed, net), packed.Close())
	})
}

// Write writes a network as CSV with the columns snapshot, time, source, target
// and weight. Comment lines above them hold the time axis and all nodes with
// their attributes, so that [Load] with no options gives an equal network,
// isolated nodes and empty snapshots included.
func Write(w io.Writer, net *temporal.Network) error {
	axis, rows := net.Axis(), 0
	for _, count := range net.EdgeCounts() {
		rows += count
	}
	out := fmt.Appendf(nil, "%s %d\n# directed %t\n# snapshots %d\n# rows %d\n# axis %g %g %s\n",
		signature, version, net.Directed(), net.Len(), rows, axis.Start, axis.Step, escape(string(axis.Unit)))
	if axis.Dated() {
		_, offset := axis.Origin.Zone()
		out = fmt.Appendf(out, "# origin %s %s %d\n", axis.Origin.UTC().Format(time.RFC3339Nano), escape(axis.Origin.Location().String()), offset)
	}
	var attributes [][]string
	for _, name := range net.Attributes() {
		values, _ := net.Attribute(name) // the network has it
		attributes, out = append(attributes, values), fmt.Appendf(out, "# attribute %s\n", escape(name))
	}
	cells := make([]string, net.Nodes())
	for i, label := range net.Labels() {
		if cells[i] = spell(label); strings.ContainsAny(cells[i], `,;"`) {
			cells[i] = `"` + strings.ReplaceAll(cells[i], `"`, `""`) + `"`
		}
		out = append(append(out, "# node "...), escape(label)...)
		for _, values := range attributes {
			out = append(append(out, ' '), escape(values[i])...)
		}
		out = append(out, '\n')
	}
	out = append(out, savedHeader+"\n"...)
	var buffer snap.Buffer
	for t := range net.Len() {
		index, weight := snap.Of(net).Row(t, &buffer)
		var lead string
		for k, j := range index {
			if k == 0 {
				lead = strconv.Itoa(t) + "," + stamp(axis, t) + ","
			}
			link := net.Links()[j]
			out = append(append(append(append(append(out, lead...), cells[link.From]...), ','), cells[link.To]...), ',')
			if out = append(strconv.AppendFloat(out, weight[k], 'g', -1, 64), '\n'); len(out) > 1<<16 {
				if _, err := w.Write(out); err != nil {
					return err
				}
				out = out[:0]
			}
		}
	}
	_, err := w.Write(out)
	return err
}

// stamp writes the start of a snapshot for the time column.
func stamp(axis temporal.Axis, t int) string {
	if axis.Dated() {
		return axis.Date(t).Format(time.RFC3339Nano)
	}
	return axis.Label(t)
}

// escape writes text as one word that no spreadsheet splits, with %XX for the
// bytes that could not stand there, and a lone % for the empty text.
func escape(text string) string {
	var out strings.Builder
	for i, r := range text {
		if r != utf8.RuneError && unicode.IsGraphic(r) && !unicode.IsSpace(r) && !strings.ContainsRune(`%,;"|`, r) {
			out.WriteRune(r)
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		for _, c := range []byte(text[i : i+size]) {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return cmp.Or(out.String(), "%")
}

// spell gives every name a spelling of its own that survives in a cell of a
// table and that no spreadsheet runs. An ordinary name is its own spelling.
func spell(label string) string {
	if label == "" || label[0] == '%' || label != strings.TrimSpace(label) || !utf8.ValidString(label) ||
		strings.ContainsFunc(label, unicode.IsControl) {
		return "%" + escape(label)
	}
	return csvtext.Guard(label)
}
