package netio

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func attributes(net *temporal.Network) string {
	var list []string
	for _, name := range net.Attributes() {
		list = append(list, name+"="+strings.Join(testutil.Must(net.Attribute(name)), "/"))
	}
	return strings.Join(list, " ")
}

const triangle = "t,source,target\n0,1,2\n0,2,3\n1,3,1\n"

func TestNodeTables(t *testing.T) {
	for _, c := range []struct{ table, names, want string }{
		{"id,team\n3,c\n1,a\n2,b\n9,z\n", "", "team=a/b/c"},
		{"\ufeffStaff list\r\n;\r\nTeam;Node ID;Age\r\na;1;3\r\nb;2;1\r\n;;\r\nc;3;2\r\n", "", "Age=3/1/2 Team=a/b/c"},
		{"9\tz\tF\n1\ta\tF\n2\tb\tM\n3\tc\n", "", "column2=a/b/c column3=F/M/"},
		{"1 a F\n2 b M\n3 c F\n3 c F\n", "id,-,gender", "gender=F/M/F"},
		{"Nummer,Groep\n1,a\n2,b\n3,c\n", "id, team", "team=a/b/c"},
		{"Who,What\nid,team\n1,a\n2,b\n3,c\n", "", "team=a/b/c"},
		{"F9,CR09\n1,a\n2,b\n3,c\n", "", "column2=a/b/c"},
		{"# id team\n1 a\n2 b\n3 c\n", "", "team=a/b/c"},
		{"id,team,2019\n1,a,x\n2,b,y\n3,c,z\n", "", "2019=x/y/z team=a/b/c"},
		{"id,Region\n1,x\n3,y\n", "", "region=x//y"},
	} {
		net, report := read(t, triangle, Options{Nodes: write(t, "nodes.csv", c.table), NodeColumns: c.names})
		if got := attributes(net); got != c.want || net.Nodes() != 3 {
			t.Errorf("%q gave %s, want %s", c.table, got, c.want)
		}
		if lacks := strings.Contains(fmt.Sprint(report.Doubts), `such as "2"`); lacks != (c.want == "region=x//y") {
			t.Errorf("%q: doubts %q", c.table, report.Doubts)
		}
	}
	for table, phrase := range map[string]string{
		"id,team\n1,a\n2,b\n1,c\n":      `"1" has the team "a" on line 2 and "c" on line 4`,
		"id,team\n001,a\n":              "ids are text",
		"1\n2\n":                        "at least one more",
		"id,team\n1,a\n2,Smith, J\n3,c": "line 3",
		"id,a,a\n1,x,y\n":               "two columns",
	} {
		_ = refuses(t, triangle, Options{Nodes: write(t, "nodes.csv", table)}, phrase, "nodes.csv")
	}
}

func TestRegions(t *testing.T) {
	const shipments = "date,from,to,From Region,to_region\n2019-02-08,1,2,CR01,CR02\n2019-02-09,2,3, cr02 ,\n"
	regions := func(table string) string { return write(t, "holdings.csv", table) }
	for _, c := range []struct {
		text string
		o    Options
		want string
	}{
		{shipments, Options{}, "region=CR01/CR02/"},
		{shipments, Options{SourceRegion: "-", TargetRegion: "-"}, ""},
		{swap(shipments, "From Region", "a", "to_region", "b"), Options{SourceRegion: "a", TargetRegion: "b"},
			"region=CR01/CR02/"},
		{"0,1,x,2,y\n", Options{Columns: "time,source,source-region,target,target-region"}, "region=x/y"},
		{shipments, Options{Regions: regions("3;CR03\n8;CR03\n")}, "region=CR01/CR02/CR03"},
		{triangle, Options{Regions: regions("farm,size,COROP code\n1,2,x\n2,3,y\n3,1,X\n")}, "region=X/y/X"},
		{triangle, Options{Regions: regions("region,farm\n2,1\n2,2\n1,3\n")}, "region=2/2/1"},
	} {
		if net, _ := read(t, c.text, c.o); attributes(net) != c.want {
			t.Errorf("%q with %+v gave %s, want %s", c.text, c.o, attributes(net), c.want)
		}
	}
	_ = refuses(t, shipments+strings.Repeat("2019-02-09,1,1,CR01,\n", 30_000)+"2019-02-10,1,2,CR01,CR07\n", Options{},
		`"2" is in the region "CR02" on line 2 and in "CR07" on line 30004`)
	_ = refuses(t, triangle, Options{Regions: regions("1,x\n2,y\n1,z\n")}, `"x" on line 1 of`, `"z" on line 3 of`)
	_ = refuses(t, shipments, Options{Regions: regions("1,CR09\n")}, `"CR01" on line 2 and in "CR09" on line 1 of`)
	_ = refuses(t, triangle, Options{Regions: regions("id,a,b\n1,x,y\n")}, `named "region"`)
}
