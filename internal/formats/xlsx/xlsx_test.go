package xlsx

import (
	"archive/zip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/formats/formattest"
	"github.com/tnkit/tnkit/internal/formats/xlsx/sheet"
	"github.com/tnkit/tnkit/internal/testutil"
)

func TestWorkbooksOfOpenpyxlAndPandas(t *testing.T) {
	folder := t.TempDir()
	formattest.Python(t, "testdata/write_workbooks.py", folder)
	const cells = "Shipments,,,\n2019-03-01,2019-03-01 23:59:59,08:30:00,93600s\n1001,0.1, Zoë & co,TRUE"
	for _, c := range []struct {
		file, sheet string
		columns     []int
		want, fault string
	}{
		{file: "cells", want: cells},
		{file: "cells-1904", want: cells},
		{file: "one-table", want: "t,u,v\n1,a,b\n2,b,c"},
		{file: "two-tables", fault: `the sheets "March", "April" could each be the data`},
		{file: "two-tables", sheet: "april", want: "t,u,v\n1,a,b"},
		{file: "two-tables", sheet: "May", fault: `it has "March", "April", "notes"`},
		{file: "formulas", columns: []int{0, 1}, want: "u,w\na,1\nb,2\nTotal,"},
		{file: "formulas", columns: []int{0, 2}, fault: "cell C2 has a formula whose value was not saved"},
		{file: "merged", want: "t,u,v\n1,a,x\n1,b,y\n2,c,z"},
	} {
		in := formattest.Input(string(testutil.Must(os.ReadFile(filepath.Join(folder, c.file+".xlsx")))))
		in.Sheet = c.sheet
		got, err := formattest.Text(Open, in, c.columns...)
		if got != c.want || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s: %q, %v", c.file, got, err)
		}
	}
}

const (
	someStyles = `<numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>` +
		`<cellStyleXfs><xf numFmtId="22"/></cellStyleXfs>` +
		`<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs>`
	someStrings = `<si><r><t>an</t></r><r><t>n</t></r><rPh><t>アン</t></rPh></si><si><t>a_x000D_b</t></si>`
	someCells   = `<sheetData><row><c t="s"><v>0</v></c><c t="s"><v>1</v></c>
<c r="D1" t="inlineStr"><is><t>x</t></is></c></row>
<row r="5"><c><f>1+2</f><v>3</v></c><c t="str"><f>A1</f><v>ann</v></c>
<c t="e"><v>#N/A</v></c><c s="2"><v>7</v></c></row>
<row><c s="1"><v>43525.5</v></c><c s="1"><v>1</v></c>
<c t="d"><v>2019-03-01T10:00:00</v></c><c><v>1.0000000000000001E-1</v></c></row>
<row><c><v>9007199254740993</v></c><c><v>1.23456789012346E+17</v></c></row></sheetData>`
)

// packed returns a workbook of one sheet, given the content of three parts.
func packed(method uint16, cells, styles, shared string) string {
	const (
		schemas       = "http://schemas.openxmlformats.org/"
		kinds         = schemas + "officeDocument/2006/relationships"
		relationships = `<Relationships xmlns="` + schemas + `package/2006/relationships">` +
			`<Relationship Id="1" Type="` + kinds + "/"
	)
	part := func(root, content string) string {
		return "<" + root + ` xmlns="` + schemas + `spreadsheetml/2006/main" xmlns:r="` + kinds + `">` +
			content + "</" + root + ">"
	}
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"_rels/.rels":                relationships + `officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/_rels/workbook.xml.rels": relationships + `worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/workbook.xml":            part("workbook", `<sheets><sheet name="data" sheetId="1" r:id="1"/></sheets>`),
		"xl/worksheets/sheet1.xml":   part("worksheet", cells),
		"xl/styles.xml":              part("styleSheet", styles),
		"xl/sharedStrings.xml":       part("sst", shared),
	} {
		member := testutil.Must(archive.CreateHeader(&zip.FileHeader{Name: name, Method: method}))
		testutil.Must(io.WriteString(member, content))
	}
	testutil.Must(0, archive.Close())
	return out.String()
}

func TestCells(t *testing.T) {
	in := formattest.Input(packed(zip.Deflate, someCells, someStyles, someStrings))
	want := "ann,a\rb,,x\n3,ann,,00007\n2019-03-01 12:00:00,1900-01-01,2019-03-01T10:00:00,0.1\n" +
		"9007199254740993,123456789012346000,,"
	if got, err := formattest.Text(Open, in); err != nil || got != want {
		t.Errorf("%q, %v", got, err)
	}
	doubts := testutil.Must(Open(in)).About().Doubts
	if len(doubts) != 2 || !strings.Contains(doubts[0].Sentence, "C5") || !strings.Contains(doubts[1].Sentence, "B7") {
		t.Errorf("the doubts are %v", doubts)
	}
}

func TestNumberFormats(t *testing.T) {
	for code, want := range map[string]style{
		`General`: {}, `0.00E+00`: {}, `#,##0 "days"`: {}, `0\ \k\m`: {}, `[Red]0.0`: {}, `@`: {}, `000`: {digits: 3},
		`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`: {date: true}, `MMM`: {date: true}, `d.m.yy;@`: {date: true},
		`yyyy\-mm\-dd\ hh:mm:ss.000`: {date: true, clock: true}, `h:mm AM/PM`: {clock: true}, `mm:ss`: {clock: true},
		`[h]:mm:ss`: {elapsed: true, clock: true},
	} {
		if got := parseStyle(code); got != want {
			t.Errorf("%s: %+v", code, got)
		}
	}
}

func TestFaults(t *testing.T) {
	row := func(cells string) string { return "<sheetData><row>" + cells + "</row></sheetData>" }
	sound := packed(zip.Store, someCells, someStyles, someStrings)
	repeated := "<sheetData>" + strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 1000) + "</sheetData>"
	wide := "<sheetData>" + strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 10_000) + "</sheetData>"
	for _, c := range [][2]string{
		{sound[:len(sound)/2], "cut short"},
		{strings.Replace(sound, "43525.5", "43526.5", 1), "checksum"},
		{packed(zip.Store, row(`<c r="A999999999"><v>1</v></c>`), "", ""), "damaged"},
		{packed(zip.Store, row(`<c r="ZZZZZZZZZZZZZZZ1"><v>1</v></c>`), "", ""), "damaged"},
		{packed(zip.Store, row(`<c><v>1</c></v>`), "", ""), "not open"},
		{packed(zip.Deflate, wide, "", ""), "too large"},
		{packed(zip.Deflate, strings.Repeat("<a>", 1<<16), "", ""), "nested over 64"},
		{packed(zip.Deflate, "", "", strings.Repeat(" ", 90<<20)), "too large"},
		{packed(zip.Deflate, repeated, "", "<si><t>"+strings.Repeat("x", 1<<19)+"</t></si>"), "too large"},
	} {
		if _, err := Open(formattest.Input(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%v, want %q", err, c[1])
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(someCells+`<mergeCells><mergeCell ref="A1:A6"/></mergeCells>`, someStyles, someStrings)
	f.Fuzz(func(_ *testing.T, cells, styles, shared string) {
		_, _ = formattest.Text(Open, formattest.Input(packed(zip.Store, cells, styles, shared))) // it must not panic
	})
}

func TestACellGetsTheSameFromTheReaderProgram(t *testing.T) {
	in := formattest.Input(packed(zip.Deflate, someCells, someStyles, someStrings))
	t.Setenv(sheet.ReaderEnv, "")
	if _, err := sheet.OpenElsewhere(in); err == nil || !strings.Contains(err.Error(), "tnkit install") {
		t.Errorf("without the program: %v", err)
	}
	program := filepath.Join(t.TempDir(), "sheetreader")
	if out, err := exec.Command("go", "build", "-o", program, "./sheetreader").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Setenv(sheet.ReaderEnv, program)
	if got, err := sheet.OpenElsewhere(in); err != nil || !reflect.DeepEqual(got, testutil.Must(Open(in))) {
		t.Errorf("the program gave another table: %v", err)
	}
	in.Sheet = "--other sheet"
	_, err := sheet.OpenElsewhere(in)
	if err == nil || err.Error() != `the workbook has no sheet "--other sheet"; it has "data"` {
		t.Errorf("the program's error is %v", err)
	}
}
