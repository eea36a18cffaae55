package gexf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/formats/formattest"
	"github.com/tnkit/tnkit/internal/testutil"
)

func document(content string) string {
	return `<gexf xmlns="http://gexf.net/1.3"><graph mode="dynamic">` + content + `</graph></gexf>`
}

// edge returns a document with one edge, whose tag is finished by the given text.
func edge(rest string) string {
	return document(`<edges><edge source="a" target="b" ` + rest + `</edge></edges>`)
}

func weight(value, times string) string {
	return `<attvalue for="weight" value="` + value + `" ` + times + `/>`
}

// The rows are given from their start on, without "a,b,".
var edges = [][2]string{
	{`start="1" end="3">`, "1,3"},
	{`startopen="2019-03-01" endopen="2019-03-02T12:00:00Z" weight="2.5">`, "2019-03-01,2019-03-02T12:00:00Z,2.5"},
	{`start="1" end="Infinity">`, "1,"},
	{`start="0" end="9"><spells><spell end="2"/><spell start="4" end="5"/></spells>`, ",2 4,5"},
	{`><slices><slice start="1" end="2"/></slices>`, "1,2"},
	{`timestamp="7">`, "7,7"},
	{`timestamps="&lt;[1.0, 3.0]&gt;">`, "1.0,1.0 3.0,3.0"},
	{`intervals="&lt;[1, 2]; [4, 6]&gt;">`, "1,2 4,6"},
	{`start="1">` + weight("4", ""), "1,,4"},
	{`>` + weight("5", `start="10" end="12"`) + weight("4", `start="9" end="10"`), "9,10,4 10,12,5"},
	{`>` + weight("4", `start="1"`) + weight("5", `start="3"`), "1,3,4 3,,5"},
	{`start="0" end="9" weight="7">` + weight("4", `start="2" end="3"`), "0,2,7 2,3,4 3,9,7"},
	{`intervals="[1,2];[5,6]">` + weight("4", `start="0" end="5"`) + weight("3", `start="5" end="9"`), "1,2,4 5,6,3"},
	{`timestamps="[1,2,3]">` + weight("4", `timestamp="1"`) + weight("3", `timestamp="3"`), "1,1,4 2,2,1 3,3,3"},
	{`start="1" end="2">` + weight("4", `timestamp="1"`) + weight("3", `timestamp="2"`), "1,1,4 2,2,3"},
}

func TestSpellsAndWeights(t *testing.T) {
	for _, c := range edges {
		text, err := formattest.Text(Open, formattest.Input(edge(c[0])))
		_, rows, _ := strings.Cut(text, "\na,b,")
		if rows = strings.ReplaceAll(rows, "\na,b,", " "); err != nil || rows != c[1] {
			t.Errorf("%s\ngave %q, %v; want %q", c[0], rows, err, c[1])
		}
	}
}

const described = `<?xml version="1.0" encoding="ISO-8859-1"?><gexf><graph defaultedgetype="directed">
<attributes class="node"><attribute id="0" title="team"><default>none</default></attribute>
  <attribute id="1" title="score"/></attributes>
<attributes class="edge"><attribute id="0" title="kind"/><attribute id="1" title="Weight"/></attributes>
<nodes>
  <node id="a" label="Zo` + "\xeb" + `" start="1" end="8"><attvalues><attvalue for="0" value="red"/>
    <attvalue for="1" value="1" start="1"/><attvalue for="1" value="2" start="2"/></attvalues></node>
  <node id="b" start="3"/><node id="alone"/>
</nodes>
<edges>
  <edge source="a" target="b"><attvalues><attvalue for="0" value="call"/>
    <attvalue for="1" value="2"/></attvalues></edge>
  <edge source="a" target="b" type="mutual" start="4" end="5"/>
</edges></graph></gexf>`

func TestNodesAttributesAndDirections(t *testing.T) {
	in := formattest.Input(described)
	want := "source,target,start,end,weight,kind\na,b,3,8,2,call\na,b,4,5,1,\nb,a,4,5,1,"
	if got, err := formattest.Text(Open, in); err != nil || got != want {
		t.Errorf("the rows are %q, %v", got, err)
	}
	about := testutil.Must(Open(in)).About()
	got := fmt.Sprint(about.Nodes, about.Attributes, about.Undirected, about.Doubts[0].Code)
	if got != "[a b alone] map[label:[Zoë  ] team:[red none none]] falsemixed_directions" {
		t.Error(got)
	}
	if !testutil.Must(Open(formattest.Input(edge(`start="1">`)))).About().Undirected {
		t.Error("edges are undirected unless the file says otherwise")
	}
}

func TestFaults(t *testing.T) {
	for _, c := range [][2]string{
		{edge(`>`), "static"},
		{edge(`start="soon">`), `the edge from "a" to "b": the time "soon"`},
		{edge(`start="5" end="3">`), "before it starts"},
		{edge(`>` + weight("1", `start="1" end="5"`) + weight("2", `start="2" end="3"`)), "two weights"},
		{strings.TrimSuffix(edge(`start="1">`), "</graph></gexf>"), "cut short"},
		{document(`<nodes></edges>`), "not open"},
		{document(strings.Repeat("<node>", 1<<16)), "nested over 64"},
		{`<!DOCTYPE g [<!ENTITY a "aaaa">]>` + edge(`label="&a;">`), "entity"},
	} {
		if _, err := Open(formattest.Input(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.120s: %v, want %q", c[0], err, c[1])
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(described)
	for _, c := range edges {
		f.Add(edge(c[0]))
	}
	f.Fuzz(func(_ *testing.T, content string) {
		_, _ = formattest.Text(Open, formattest.Input(content)) // it must not panic
	})
}
