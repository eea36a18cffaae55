package records

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/formats/formattest"
	"github.com/tnkit/tnkit/internal/testutil"
)

const first, second = `{"t":1,"u":"a","v":"b"}`, `{"v":"c","u":"b","t":2}`

var layouts = map[string]string{
	"array":     "\ufeff [" + first + ",\n" + second + "]\n",
	"lines":     first + "\r\n\r\n" + second,
	"wrapped":   `{"count":2,"errors":[],"data":[` + first + "," + second + `]}`,
	"node-link": `{"directed":true,"graph":{},"nodes":[{"id":"a"}],"edges":[` + first + "," + second + `]}`,
	"split":     `{"columns":["t","u","v"],"index":[0,1],"data":[[1,"a","b"],[2,"b","c"]]}`,
	"columns":   `{"t":{"0":1,"1":2},"u":{"0":"a","1":"b"},"v":{"0":"b","1":"c"}}`,
	"lists":     `{"t":[1,2],"u":["a","b"],"v":["b","c"]}`,
	"arrays":    `[["t","u","v"],[1,"a","b"],[2,"b","c"]]`,
	"row lines": `["t","u","v"]` + "\n" + `[1,"a","b"]` + "\n" + `[2,"b","c"]`,
}

func TestLayoutsGiveTheSameTable(t *testing.T) {
	for name, content := range layouts {
		if got, err := formattest.Text(Open, formattest.Input(content)); err != nil || got != "t,u,v\n1,a,b\n2,b,c" {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestValues(t *testing.T) {
	for content, want := range map[string]string{
		`[{"id":9007199254740993},{"id":123456789012345678901}]`: "id\n9007199254740993\n123456789012345678901",
		`[{"x":100000.0},{"x":1e+05},{"x":-0.250},{"x":2.5e-7}]`: "x\n100000\n100000\n-0.25\n2.5e-7",
		`[{"t":1546300800.123456789}]`:                           "t\n1546300800.123456789",
		`[{"a":null,"b":NaN,"c":true,"d":"Zo\u00eb \"\\"}]`:      "a,b,c,d\n,,true,Zoë \"\\",
		`[{"a":1},{},{"b":2}]`:                                   "a,b\n1,\n,\n,2",
		`{"from":{"id":7,"home":{"city":"x"}},"to":8}`:           "from.id,from.home.city,to\n7,x,8",
		`[]`: "",
	} {
		if got, err := formattest.Text(Open, formattest.Input(content)); err != nil || got != want {
			t.Errorf("%s: %q, %v", content, got, err)
		}
	}
}

func TestDocuments(t *testing.T) {
	in := formattest.Input(`{"directed":false,"calls":[{"a":1}],"texts":[{"b":2}]}`)
	if _, err := Open(in); err == nil || !strings.Contains(err.Error(), `"calls" "texts"`) {
		t.Errorf("two arrays gave %v", err)
	}
	in.Sheet = "texts"
	got, err := formattest.Text(Open, in)
	if err != nil || got != "b\n2" || !testutil.Must(Open(in)).About().Undirected {
		t.Errorf("the chosen array gave %q, %v", got, err)
	}
}

func TestAListIsRefusedOnlyIfItIsNeeded(t *testing.T) {
	in := formattest.Input(`[{"from":"a","to":"b"},{"from":"a","to":["b","c"]}]`)
	if got, err := formattest.Text(Open, in, 0); err != nil || got != "a\na" {
		t.Errorf("the other column gave %q, %v", got, err)
	}
	if _, err := formattest.Text(Open, in, 0, 1); err == nil || !strings.Contains(err.Error(), "record 2") {
		t.Errorf("the list gave %v", err)
	}
}

func TestFaults(t *testing.T) {
	var manyKeys strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&manyKeys, `{"k%d":1}`, i)
	}
	for _, c := range [][2]string{
		{"[" + first + ",", "cut short"},
		{first + "\n" + second[:9], "record 2"},
		{"[" + first + "\n" + second + "]", "line 2"},
		{`[{"a":'x'}]`, "a value"},
		{`[{"a":"\x"}]`, "escapes"},
		{`[{"a":1},7]`, "record 2"},
		{`{"a":[1,2],"b":[1]}`, "different rows"},
		{strings.Repeat("[", 1<<20), "nested over 64"},
		{strings.Repeat(`{"a":`, 1<<16), "nested over 64"},
		{manyKeys.String(), "different keys"},
	} {
		if _, err := Open(formattest.Input(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.40s: %v, want %q", c[0], err, c[1])
		}
	}
}

// FuzzOpen also checks that the scanner takes all that encoding/json takes.
func FuzzOpen(f *testing.F) {
	for _, content := range layouts {
		f.Add(content)
	}
	f.Add(`[{"a":{"b":[1e5,"\u00eb",null,-0.50]}}]`)
	f.Fuzz(func(t *testing.T, content string) {
		_, _ = formattest.Text(Open, formattest.Input(content)) // it must not panic
		s := scanner{data: []byte(content)}
		err := s.skip(nil)
		if json.Valid(s.data) && s.depth < MaxDepth && (err != nil || !s.done()) {
			t.Errorf("valid JSON gave %v", err)
		}
	})
}
