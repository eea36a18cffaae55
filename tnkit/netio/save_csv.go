package netio

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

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

// Write writes a network as CSV with the columns snapshot, time, source, target
// and weight. Comment lines above them hold the time axis and all nodes with
// their attributes, so that [Load] with no options gives an equal network,
// isolated nodes and empty snapshots included.
func Write(w io.Writer, net *temporal.Network) error {
	cells := make([]string, net.Nodes())
	for i, label := range net.Labels() {
		cells[i] = spell(label)
		if strings.ContainsAny(cells[i], `,;"`) {
			cells[i] = `"` + strings.ReplaceAll(cells[i], `"`, `""`) + `"`
		}
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	fmt.Fprintf(out, "%s%s\n", savedComments(net), savedHeader)
	for t, count := range net.EdgeCounts() {
		if count == 0 {
			continue
		}
		lead := strconv.Itoa(t) + "," + stamp(net.Axis(), t) + ","
		for link, weight := range net.Snapshot(t).Edges() {
			row := append(out.AvailableBuffer(), lead...)
			row = append(append(row, cells[link.From]...), ',')
			row = append(append(row, cells[link.To]...), ',')
			row = strconv.AppendFloat(row, weight, 'g', -1, 64)
			if _, err := out.Write(append(row, '\n')); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

// savedComments returns the lines that say all about a network but its links.
func savedComments(net *temporal.Network) []byte {
	axis, rows := net.Axis(), 0
	for _, count := range net.EdgeCounts() {
		rows += count
	}
	out := fmt.Appendf(nil, "%s %d\n# directed %t\n# snapshots %d\n# rows %d\n# axis %g %g %s\n",
		signature, version, net.Directed(), net.Len(), rows, axis.Start, axis.Step, escape(string(axis.Unit)))
	if axis.Dated() {
		_, offset := axis.Origin.Zone()
		out = fmt.Appendf(out, "# origin %s %s %d\n",
			axis.Origin.UTC().Format(time.RFC3339Nano), escape(axis.Origin.Location().String()), offset)
	}
	for _, name := range net.Attributes() {
		out = fmt.Appendf(out, "# attribute %s\n", escape(name))
	}
	attributes := attributeValues(net)
	for i, label := range net.Labels() {
		out = append(append(out, "# node "...), escape(label)...)
		for _, values := range attributes {
			out = append(append(out, ' '), escape(values[i])...)
		}
		out = append(out, '\n')
	}
	return out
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
