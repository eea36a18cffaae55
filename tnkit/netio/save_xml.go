package netio

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// writeGraphML writes the sum of all snapshots, with the nodes' attributes.
func writeGraphML(w io.Writer, net *temporal.Network) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	fmt.Fprint(out, xml.Header, `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">`+"\n")
	for k, name := range net.Attributes() {
		fmt.Fprintf(out, `<key id="a%d" for="node" attr.name="%s" attr.type="string"/>`+"\n", k, xmlText(name))
	}
	fmt.Fprint(out, `<key id="weight" for="edge" attr.name="weight" attr.type="double"/>`+"\n")
	fmt.Fprintf(out, `<graph edgedefault="%s">`+"\n", direction(net))
	ids, attributes := xmlIDs(net), attributeValues(net)
	for i, id := range ids {
		fmt.Fprintf(out, `<node id="%s">`, id)
		for k, values := range attributes {
			if values[i] != "" {
				fmt.Fprintf(out, `<data key="a%d">%s</data>`, k, xmlText(values[i]))
			}
		}
		fmt.Fprint(out, "</node>\n")
	}
	sum := net.Aggregate()
	for _, link := range net.Links() { // also those whose weights cancel
		fmt.Fprintf(out, `<edge source="%s" target="%s"><data key="weight">%s</data></edge>`+"\n",
			ids[link.From], ids[link.To], xmlNumber(sum.At(int(link.From), int(link.To))))
	}
	fmt.Fprint(out, "</graph>\n</graphml>\n")
	return out.Flush()
}

// writeGEXF writes a dynamic graph in GEXF 1.2, the version that the most
// programs read. A link has a spell for each run of snapshots that hold it, and
// a weight for each of those snapshots. Its static weight is their sum.
func writeGEXF(w io.Writer, net *temporal.Network) error {
	histories, err := linkHistories(net)
	if err != nil {
		return err
	}
	timeFormat, edges := gexfTimes(net)
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	fmt.Fprint(out, xml.Header, `<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">`+"\n")
	fmt.Fprintf(out, "<meta><creator>tnkit</creator><description>%s</description></meta>\n", xmlText(net.String()))
	fmt.Fprintf(out, `<graph mode="dynamic" defaultedgetype="%s" timeformat="%s">`+"\n", direction(net), timeFormat)
	fmt.Fprint(out, `<attributes class="edge" mode="dynamic">`,
		`<attribute id="weight" title="weight" type="double"/></attributes>`+"\n")
	ids := xmlIDs(net)
	writeGEXFNodes(out, net, ids)
	fmt.Fprint(out, "<edges>\n")
	for j, link := range net.Links() {
		history, sum := histories[j], 0.0
		for _, h := range history {
			sum += h.weight
		}
		fmt.Fprintf(out, `<edge id="%d" source="%s" target="%s" weight="%s"><attvalues>`,
			j, ids[link.From], ids[link.To], xmlNumber(sum))
		for _, h := range history {
			fmt.Fprintf(out, `<attvalue for="weight" value="%s" start="%s" end="%s"/>`,
				xmlNumber(h.weight), edges[h.snapshot], edges[h.snapshot+1])
		}
		fmt.Fprint(out, "</attvalues><spells>")
		first := 0
		for k, h := range history {
			if k+1 == len(history) || history[k+1].snapshot > h.snapshot+1 {
				fmt.Fprintf(out, `<spell start="%s" end="%s"/>`, edges[history[first].snapshot], edges[h.snapshot+1])
				first = k + 1
			}
		}
		fmt.Fprint(out, "</spells></edge>\n")
	}
	fmt.Fprint(out, "</edges>\n</graph>\n</gexf>\n")
	return out.Flush()
}

func writeGEXFNodes(out io.Writer, net *temporal.Network, ids []string) {
	attributes := attributeValues(net)
	if len(attributes) > 0 {
		fmt.Fprint(out, `<attributes class="node" mode="static">`)
		for k, name := range net.Attributes() {
			fmt.Fprintf(out, `<attribute id="a%d" title="%s" type="string"/>`, k, xmlText(name))
		}
		fmt.Fprint(out, "</attributes>\n")
	}
	fmt.Fprint(out, "<nodes>\n")
	for i, id := range ids {
		var values []byte
		for k := range attributes {
			if value := attributes[k][i]; value != "" {
				values = fmt.Appendf(values, `<attvalue for="a%d" value="%s"/>`, k, xmlText(value))
			}
		}
		if values != nil {
			values = fmt.Appendf(nil, "<attvalues>%s</attvalues>", values)
		}
		fmt.Fprintf(out, `<node id="%s" label="%[1]s">%s</node>`+"\n", id, values)
	}
	fmt.Fprint(out, "</nodes>\n")
}

// presence is a link's weight in one snapshot.
type presence struct {
	snapshot int
	weight   float64
}

// linkHistories returns, for each link, the snapshots that hold it, in order.
func linkHistories(net *temporal.Network) ([][]presence, error) {
	const bytesPerPresence = 32 // with the room that append leaves
	total := 0
	for _, count := range net.EdgeCounts() {
		total += count
	}
	err := limit.Memory(bytesPerPresence*float64(total), "the spells of all links", "save a part, or as .parquet")
	if err != nil {
		return nil, err
	}
	histories := make([][]presence, len(net.Links()))
	var buffer snap.Buffer
	for t := range net.Len() {
		links, weights := snap.Of(net).Row(t, &buffer)
		for k, j := range links {
			histories[j] = append(histories[j], presence{t, weights[k]})
		}
	}
	return histories, nil
}

// gexfTimes returns the time format, and the start of each snapshot followed by
// the end of the last. Moments within a day have the format "date" too: Gephi
// reads them so, and NetworkX refuses "dateTime".
func gexfTimes(net *temporal.Network) (timeFormat string, edges []string) {
	axis := net.Axis()
	edges = make([]string, net.Len()+1)
	if !axis.Dated() {
		for t := range edges {
			edges[t] = xmlNumber(axisNumber(axis, t))
		}
		return "double", edges
	}
	layout := time.RFC3339Nano
	calendar := axis.Unit == temporal.Day || axis.Unit == temporal.Week || axis.Unit == temporal.Month
	if opensDay := axis.Origin.Add(-1).Day() != axis.Origin.Day(); calendar && opensDay {
		layout = time.DateOnly
	}
	for t := range edges {
		edges[t] = axis.Date(t).Format(layout)
	}
	return "date", edges
}

func direction(net *temporal.Network) string {
	if net.Directed() {
		return "directed"
	}
	return "undirected"
}

func xmlIDs(net *temporal.Network) []string {
	ids := portableLabels(net.Labels())
	for i, id := range ids {
		ids[i] = xmlText(id)
	}
	return ids
}

// xmlText returns text as it stands in an element or between double quotes.
func xmlText(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(portable(text))) // a Builder does not fail
	return out.String()
}

// xmlNumber writes a number exactly, and without an exponent if it has a usual size.
func xmlNumber(x float64) string {
	if size := math.Abs(x); size >= 1e-4 && size < 1e21 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
