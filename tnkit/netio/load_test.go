package netio

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func read(t testing.TB, text string, o Options) (*temporal.Network, *Report) {
	t.Helper()
	net, report, err := Read(t.Context(), strings.NewReader(text), o)
	if err != nil {
		t.Fatalf("%v\n%.300s", err, text)
	}
	return net, report
}

// refuses checks that reading fails with all the phrases in its message.
func refuses(t *testing.T, text string, o Options, phrases ...string) error {
	t.Helper()
	net, _, err := Read(t.Context(), strings.NewReader(text), o)
	if err == nil {
		t.Errorf("%.200q was read as %s", text, edges(net))
		return nil
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%.200q: the error lacks %q: %v", text, phrase, err)
		}
	}
	return err
}

// edges lists a network's links as "time source>target weight; …".
func edges(net *temporal.Network) string {
	var list []string
	for t := range net.Len() {
		for l, w := range net.Snapshot(t).Edges() {
			list = append(
				list,
				fmt.Sprintf("%s %s>%s %g", net.Axis().Label(t), net.Label(int(l.From)), net.Label(int(l.To)), w),
			)
		}
	}
	return strings.Join(list, "; ")
}

func write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	testutil.Must(io.WriteString(w, text))
	testutil.Must(0, w.Close())
	return out.String()
}

func zipped(members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(members, 2) {
		testutil.Must(io.WriteString(testutil.Must(w.Create(pair[0])), pair[1]))
	}
	testutil.Must(0, w.Close())
	return out.String()
}

func wide(text string) string {
	out := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

const (
	header = "time,source,target,weight\n"
	body   = "2019-02-08 10:15,Zoë,007,1.5\n2019-02-18 13:15,007,NA,1200.25\n2019-02-19 00:15,7,Zoë,-2\n"
	clean  = header + body
	parsed = "2019-02-08 Zoë>007 1.5; 2019-02-18 007>NA 1200.25; 2019-02-19 7>Zoë -2"
)

func swap(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

// savedForms holds one table as people and programs save it.
var savedForms = map[string]string{
	"clean":             clean,
	"CRLF":              swap(clean, "\n", "\r\n"),
	"CR":                swap(clean, "\n", "\r"),
	"no last line end":  strings.TrimSpace(clean),
	"byte order mark":   "\ufeff" + clean,
	"UTF-16 with tabs":  wide(swap(clean, ",", "\t", "\n", "\r\n")),
	"gzip":              gzipped(clean),
	"zip from a Mac":    zipped("data/links.csv", clean, "__MACOSX/data/._links.csv", "x", "README.txt", "x"),
	"decimal commas":    swap(clean, ",", ";", ".", ","),
	"thousands points":  swap(clean, "1200.25", "1.200,25", ",", ";", ".", ","),
	"thousands commas":  swap(clean, "1200.25", `"1,200.25"`),
	"thousands spaces":  swap(clean, "1200.25", "1\u00a0200,25", ",", ";", ".", ","),
	"quoted commas":     swap(clean, "1.5", `"1,5"`, "1200.25", `"1200,25"`),
	"sep line":          "sep=;\r\n" + swap(clean, ",", ";"),
	"bars":              swap(clean, ",", " | "),
	"spaces":            swap(clean, ",", "  "),
	"all quoted":        `"` + strings.TrimSuffix(swap(clean, ",", `","`, "\n", "\"\n\""), `"`),
	"title":             "Contacts, by day\nExported 2019-03-01 10:00\n,,,\n" + clean,
	"title and spaces":  "Contacts of the year 2019\n\n" + swap(clean, ",", " "),
	"comments":          "# a \"note\n% more, and more\n" + header + "# between\n" + body,
	"header in comment": "# Contacts\n# time source target weight\n" + swap(body, ",", " "),
	"empty rows":        swap(clean, "\n", "\n,,,\n\n  \n"),
	"last separators":   swap(clean, "\n", ",,\n"),
	"header's spelling": " Date , FROM ID,To_Id, Weight (kg) \n" + body,
	"joined files":      swap(clean, "2019-02-18", header+"2019-02-18"),
	"index column":      "," + swap(clean, "\n2", "\n0,2"),
	"R's row names": "\"time\" \"source\" \"target\" \"weight\"\n" + swap("\n"+body, "\n2", "\n\"1\" 2", ",",
		" ")[1:],
	"a column for clock": "Date,Time,source,target,weight\n" + swap(body, " ", ","),
	"that, with spaces":  "date time source target weight\n" + swap(body, ",", " "),
	"accent apart":       swap(clean, "7,Zoë", "7,Zoe\u0308"),
	"minus sign":         swap(clean, "-2\n", "−2\n"),
	"exponents":          swap(clean, "1200.25", "1.20025E+03"),
	"day first": swap(
		clean,
		"2019-02-08",
		"08/02/2019",
		"2019-02-18",
		"18/02/2019",
		"2019-02-19",
		"19/02/2019",
	),
	"US spreadsheet": swap(
		clean,
		"2019-02-08 10:15",
		"2/8/19 10:15 AM",
		"2019-02-18 13:15",
		"2/18/19 1:15 PM",
		"2019-02-19 00:15",
		"2/19/19 12:15 AM",
	),
	"offsets": swap(
		clean,
		" 10:15",
		"T10:15:00Z",
		"18 13:15",
		"19T01:15+12:00",
		"19 00:15",
		"18T19:15:00.000-0500",
	),
	"compact dates": swap(
		clean,
		"2019-02-08 10:15",
		"20190208",
		"2019-02-18 13:15",
		"20190218",
		"2019-02-19 00:15",
		"20190219",
	),
	"Unix seconds": swap(
		clean,
		"2019-02-08 10:15",
		"1549620900",
		"2019-02-18 13:15",
		"1550495700.5",
		"2019-02-19 00:15",
		"1.5505353e9",
	),
	"stray quotation marks": swap(
		clean,
		"weight",
		"weight,note",
		"1.5",
		`1.5,"left open`,
		"-2\n",
		"-2,\"also open\" and more\n",
	),
	"line end in a note": swap(clean, "weight", "weight,note", "1.5", "1.5,\"two\r\n# lines, \"\"quoted\"\"\""),
}

func TestSavedFormsReadAlike(t *testing.T) {
	for name, text := range savedForms {
		t.Run(name, func(t *testing.T) {
			net, report := read(t, text, Options{Bin: "1d"})
			if got := edges(net); got != parsed || report.Rows != 3 || net.Len() != 12 {
				t.Errorf("%d rows, %d snapshots: %s", report.Rows, net.Len(), got)
			}
		})
	}
}

func TestColumnsByPositionAndName(t *testing.T) {
	for _, c := range []struct {
		text string
		o    Options
		want string
	}{
		{"5 a b x\n6 b a y\n", Options{Columns: "time,source,target"}, "5 a>b 1; 6 b>a 1"},
		{"My contacts\nwho;whom;-;when\na;b;x;5\n", Options{Columns: "source, target, -, time"}, "5 a>b 1"},
		{"t,i,j\n5,2,1\n", Options{Layout: "SocioPatterns"}, "5 1>2 1"},
		{"# FromNodeId\tToNodeId\tWhen\n2\t1\t5\n", Options{Layout: "snap"}, "5 2>1 1"},
		{"2,1,-3,5\n", Options{Layout: "snap"}, "5 2>1 -3"},
		{"% sym positive\n% 2 2 2\n2 1 3 5\n1 2 1 5\n", Options{}, "5 1>2 4"},
		{"% bip unweighted\n1 1 1 5\n", Options{}, "5 left 1>right 1 1"},
		{"Wer,Wen,Wann,Kg\na,b,5,2\n", Options{Source: "wer", Target: "WEN", Time: "Wann", Weight: "kg"}, "5 a>b 2"},
		{"t,from,to,weight\n5,a,b,2\n", Options{Source: "to", Target: "from", Weight: "-"}, "5 b>a 1"},
		{"u,v,t\na,b,5\n", Options{}, "5 a>b 1"},
		{"onset,terminus,tail,head\n5,6,a,b\n", Options{}, "5 a>b 1"},
		{",0,1,2\n0,5,7,8\n", Options{Columns: "-,time,source,target"}, "5 7>8 1"},
		{"0,1,2\n7,8,1549620900\n", Options{Layout: "snap", Bin: "1d"}, "2019-02-08 7>8 1"},
		{"0,1,2\n1,7,8\n", Options{Columns: "time,source,target"}, "0 1>2 1; 1 7>8 1"},
		{"date\tfrom\tto\n1\t2019-02-08\t7\t8\n", Options{}, "2019-02-08 7>8 1"},
		{"\ufefft,u,v\r\n5,a,b\r\n\ufefft,u,v\r\n6,a,b\r\n\x1a", Options{}, "5 a>b 1; 6 a>b 1"},
		{"\ufeffa,b,5\n\ufeffa,b,5\n", Options{Layout: "snap"}, "5 a>b 2"},
		{"\ufefft,u,v\n5,Müller,b\n", Options{Encoding: "windows-1252"}, "5 Müller>b 1"},
		{"2019-02-08 10:15 a b\n", Options{Columns: "time,clock,source,target", Bin: "1h"}, "2019-02-08 10:00 a>b 1"},
		{"u,i,ts,features\n1,2,5,0.1,0.2,0.3\n", Options{}, "5 1>2 1"},
		{"source,target,t\n#go,#c,5\n", Options{Comments: "none"}, "5 #go>#c 1"},
		{"source,target,t\n#a,b,5\na,b,6\n", Options{Comments: "skip"}, "6 a>b 1"},
		{"t,source,target\n5,M\xfcller,b\n", Options{Encoding: "windows-1252"}, "5 Müller>b 1"},
		{"t;source;target;weight\n5;a;b;1.234\n", Options{Decimal: ","}, "5 a>b 1234"},
		{"t:source:target\n5:a:b\n", Options{Separator: ":"}, "5 a>b 1"},
		{header + "5,a,b,\n5,a,b\n5,b,a,0\n", Options{}, "5 a>b 2; 5 b>a 0"},
		{header + "5,a,b,3\n5,a,b,-3\n5,b,c,0\n", Options{Binary: true}, "5 a>b 1"},
	} {
		if net, _ := read(t, c.text, c.o); edges(net) != c.want {
			t.Errorf("%q gave %s, want %s", c.text, edges(net), c.want)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	positions := Options{Columns: "source,target,time"}
	for _, c := range []struct {
		text    string
		o       Options
		phrases []string
	}{
		{"", Options{}, []string{"empty"}},
		{header, Options{}, []string{"no rows", "at least one"}},
		{"# only a comment\n", Options{}, []string{"no rows"}},
		{"582 364 0\n168 472 2797\n", Options{}, []string{`"582 364 0"`, "--columns", "--layout"}},
		{"who,target,time\na,b,5\n", Options{}, []string{"--source", `"who", "target" and "time"`}},
		{"source,src,target,time\na,a,b,5\n", Options{}, []string{`"source" and "src"`}},
		{"day,month,u,v\n8,2,a,b\n", Options{}, []string{"split over", "--time"}},
		{"Held on,from,to,Minutes\n2019-02-08,a,b,5\n", Options{}, []string{"--time"}},
		{"Held on,from,to,Time (min)\n2019-02-08,a,b,5\n", Options{}, []string{`"Time (min)" and "Held on"`}},
		{"day,time,u,v\n1,930,a,b\n", Options{}, []string{"split over", "--time"}},
		{"t u v\n1 10 5 6\n2 20 6 7\n", Options{}, []string{"row numbers", "--columns"}},
		{"t;u;v;Gr\xf6\xdfe\n1;a;b;5\n", Options{Weight: "Größe"}, []string{"--encoding"}},
		{"t;u;v;w\n1;a;b;1\xa0200,5\n", Options{}, []string{"line 2, column 4", "--encoding"}},
		{"t,u,v,value\n1,a,b,high\n", Options{}, []string{"--weight"}},
		{clean, Options{Weight: "kg"}, []string{`no column "kg"`}},
		{clean, Options{Source: "time", Time: "time"}, []string{"cannot be both"}},
		{"time,source,target\n1,2,3\n", positions, []string{`calls it "target"`}},
		{"a,b,NA\na,b,5\n", positions, []string{"line 1, column 3"}},
		{"a,b\na,b,5\n", positions, []string{"line 1, column 3", "missing"}},
		{"a,b,5\n", Options{Columns: "source,target"}, []string{"lacks the time"}},
		{"a,b,5\n", Options{Columns: "source,target,when"}, []string{`"when"`, "weight"}},
		{header + "1,a,b,2\n2,a,b,NaN\n", Options{}, []string{"line 3, column 4", `from "a" to "b" at time 2`}},
		{header + "1,a,b,1e308\n1,a,b,1e308\n", Options{}, []string{`from "a" to "b"`, "finite"}},
		{header + "1,a,b,1,5\n", Options{}, []string{"line 2", "5 fields"}},
		{header + "1,a,b,2\n2,Smith, J,b,2\n", Options{}, []string{"line 3", "quotation marks"}},
		{header + "1,a,,2\n1,\" \",b,2\n", Options{}, []string{"no row has both"}},
		{header + "1,a,b,2\n,a,b,2\n", Options{}, []string{"line 3, column 1", "time is missing"}},
		{header + "1,a,b,2\n#N/A,a,b,2\n", Options{}, []string{"line 3", "#N/A"}},
		{header + "1,a,b,2\n2,\"a,b,2\n3,a,b,2\n", Options{}, []string{"line 3", "never closed"}},
		{header + "1,M\xfcller,b,2\n", Options{}, []string{"line 2, column 2", "--encoding"}},
		{header + "1,a,b,\"1,234\"\n", Options{}, []string{"thousands", "--decimal"}},
		{"t;source;target;weight\n5;a;b;1.234\n", Options{}, []string{"thousands", "--decimal"}},
		{"t;source;target;weight\n5;a;b;1.5\n5;a;b;2,5\n", Options{}, []string{"line 3", "another decimal mark"}},
		{"source,target,t\na,b,4\n#go,#c,5\n", Options{}, []string{"line 3", "--comments"}},
		{"\x00\x01\x02\x00\x00", Options{}, []string{"not a table of text"}},
		{zipped("a.csv", clean, "nodes.csv", "id,team\na,x\n"), Options{}, []string{"nodes.csv in the archive"}},
		{gzipped(clean)[:60], Options{}, []string{"cut short"}},
		{clean, Options{Layout: "pajek"}, []string{"sociopatterns"}},
		{clean, Options{Zone: "Mars"}, []string{"--tz"}},
		{clean, Options{Encoding: "morse"}, []string{"--encoding"}},
	} {
		_ = refuses(t, c.text, c.o, c.phrases...)
	}
	at, ok := errors.AsType[*RowError](refuses(t, header+"1,a,\"b\n\",2\n\n2,a,b,x\n", Options{}))
	if !ok || at.Line != 5 || at.Column != 4 {
		t.Errorf("the fault is at %+v, want line 5, column 4", at)
	}
}

func TestRepeatsAddUpInAnyOrder(t *testing.T) {
	for _, rows := range []string{"0,a,b,3\n0,a,b,3\n0,b,a,2\n", "0,b,a,2\n0,a,b,3\n0,a,b,3\n"} {
		if net, report := read(t, header+rows, Options{}); edges(net) != "0 a>b 6; 0 b>a 2" || report.Merged != 1 {
			t.Errorf("directed: %s with %d merged", edges(net), report.Merged)
		}
		if net, report := read(
			t,
			header+rows,
			Options{Undirected: true},
		); edges(net) != "0 a>b 8" ||
			report.Merged != 2 {
			t.Errorf("undirected: %s with %d merged", edges(net), report.Merged)
		}
	}
}

func TestReportAccountsForEveryLine(t *testing.T) {
	text := "Title\n\n# note\nid,time,source,target,weight\n1,0,a,a,1\n2,1,a,b,0\n,,,,\n3,1,b,a,2\n4,1,b,a," +
		"2\n% note\n5,9,a,b,1\n"
	_, got := read(t, text, Options{Bin: "1", End: "5", Binary: true})
	want := Report{
		Files:     1,
		Rows:      5,
		Edges:     2,
		Merged:    1,
		Outside:   1,
		Zero:      1,
		SelfLoops: 1,
		Blank:     2,
		Comments:  2,
		Titles:    []string{"Title"},
		Columns: []string{
			"time: time",
			"source: source",
			"target: target",
			"weight: weight",
		},
		Ignored: []string{"id"},
		First:   "0",
		Last:    "9",
	}
	if fmt.Sprintf("%+v", *got) != fmt.Sprintf("%+v", want) {
		t.Errorf("got  %+v\nwant %+v", *got, want)
	}
}

func TestDoubts(t *testing.T) {
	for phrase, c := range map[string]struct {
		text string
		o    Options
	}{
		`"12" and "12.0"`:   {text: header + "1,12,12.0,1\n"},
		`"anna" and "Anna"`: {text: header + "1,anna,Anna,1\n"},
		`"7" and "007"`:     {text: header + "1,7,007,1\n"},
		"rounded":           {text: header + "1,1.23457E+11,b,1\n"},
		"from 1970":         {header + "1,a,b,1\n", Options{Bin: "1w"}},
		"up to hours":       {text: header + "1.54962E+09,a,b,1\n"},
		"several lines":     {text: header + "1,\"a,b,1\n2,c\",b,1\n"},
		"missing value":     {text: header + "1,NA,b,1\n"},
		"each counts 1":     {text: header + "1,a,b,\n"},
		"parts thousands":   {text: "t\tu\tv\tw\n1\ta\tb\t1.250\n"},
		"number of fields":  {"1 a b\n2 New York b\n", Options{Columns: "time,source,target"}},
		"pandas":            {"0,1,2\n500,7,8\n", Options{Columns: "time,source,target"}},
		"read as seconds":   {header + "1,a,b,1\n30,a,b,1\n", Options{Bin: "1d"}},
		"no time of day":    {header + "2019-02-08,a,b,1\n", Options{Bin: "1h"}},
		"came twice":        {header + "2019-10-27 02:30,a,b,1\n", Options{Bin: "1h", Zone: "Europe/Amsterdam"}},
		"Days follow UTC":   {header + "2019-10-27 00:30+02:00,a,b,1\n", Options{Bin: "1d"}},
		"strays":            {text: header + "1970-01-01,a,b,1\n2019-02-08,a,b,1\n"},
		"were chosen":       {text: header + "1549620900,a,b,1\n1549620901,a,b,1\n1549703000,a,b,1\n"},
	} {
		if _, report := read(t, c.text, c.o); len(report.Doubts) != 1 || !strings.Contains(report.Doubts[0], phrase) {
			t.Errorf("want one doubt with %q, got %q", phrase, report.Doubts)
		}
	}
}

func TestNodesAreInNaturalOrder(t *testing.T) {
	for _, want := range [][]string{{"0", "9", "10", "2097151"},
		{"007", "7", "9", "10", "2097152", "F9", "F10", "a name of over fifteen bytes"}} {
		text := header
		for _, label := range slices.Backward(want) {
			text += "0," + label + "," + label + ",1\n"
		}
		if net, _ := read(t, text, Options{}); !slices.Equal(net.Labels(), want) {
			t.Errorf("got %q, want %q", net.Labels(), want)
		}
	}
}

// endless repeats a text for ever and counts what was read.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(p)
	return len(p), nil
}

func TestLimitsRefuseEarly(t *testing.T) {
	t.Setenv("TNKIT_MEMORY_GB", "0.01")
	for text, phrase := range map[string]string{"a": "line 2 is longer", "1,2,3,4\n": "TNKIT_MEMORY_GB"} {
		source := &endless{text: text}
		_, _, err := Read(t.Context(), io.MultiReader(strings.NewReader(header), source), Options{})
		if !errors.Is(err, limit.ErrTooLarge) || !strings.Contains(err.Error(), phrase) || source.read > 8<<20 {
			t.Errorf("%q: %v after %d bytes", text, err, source.read)
		}
	}
	var long strings.Builder
	for i := range 6000 {
		fmt.Fprintf(&long, "1,%01000d,%01000d,1\n", 2*i, 2*i+1)
	}
	_ = refuses(t, header+long.String(), Options{}, "their names", "TNKIT_MEMORY_GB")
	_ = refuses(
		t,
		"u,v,onset,terminus\n"+strings.Repeat("a,b,0,50000\n", 100),
		Options{Bin: "1"},
		"5000000 links",
		"wider bins",
	)
	if err := refuses(
		t,
		header+"0,a,b,1\n2e7,a,b,1\n",
		Options{Bin: "1"},
		"10000000",
	); !errors.Is(
		err,
		limit.ErrTooLarge,
	) {
		t.Errorf("too many snapshots: %v", err)
	}
}

func TestLoadNamesTheFileAndStops(t *testing.T) {
	path := write(t, "a b.csv", clean)
	if _, _, err := Load(
		t.Context(),
		path+"x",
		Options{},
	); !errors.Is(err, os.ErrNotExist) ||
		strings.Count(err.Error(), path) != 1 {
		t.Errorf("a missing file: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Load(ctx, path, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted load: %v", err)
	}
}
