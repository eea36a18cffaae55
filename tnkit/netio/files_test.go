package netio

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/testutil"
)

// folder writes files, given by name and content, and returns their folder.
func folder(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		testutil.Must(0, os.WriteFile(filepath.Join(dir, pair[0]), []byte(pair[1]), 0o600))
	}
	return dir
}

func TestSeveralFilesAreOneLog(t *testing.T) {
	for _, c := range []struct {
		files []string
		want  string
	}{
		{[]string{"1.csv", "date;from;to\n03/04/2019;a;b\n", "2.csv", "", "3.csv", "date,from,to\n",
			"4.csv", gzipped("to,from,date\nb,a,13/04/2019\n")}, "[2019-04-03 a>b 1; 2019-04-13 a>b 1]"},
		{[]string{"1.csv", "t;u;v;w\n1;a;b;1.250\n", "2.csv", "t;u;v;w\n2;a;b;2,5\n"}, "[1 a>b 1250; 2 a>b 2.5]"},
		{[]string{"day_2019_02_08.csv", "t,u,v\n10:00,a,b\n", "day_2019_02_09.csv", "t,u,v\n10:00,a,b\n"},
			"[2019-02-08 a>b 1; 2019-02-09 a>b 1]"},
		{[]string{"2019-02-08.csv", "u,v,w\n1,2,3\n", "20190210.csv", "w,v,u\n4,2,1\n"},
			"2/3/2|[2019-02-08 1>2 3; 2019-02-10 1>2 4]|the file's name"},
		{[]string{"2019-02-08.csv", "u,v\na,b\n", "b.csv", "u,v\na,b\n"}, "b.csv|usual one for the time"},
		{[]string{"2019-02-08.csv", "t,u,v\n0,a,b\n", "2019-02-09.csv", "t,u,v\n20,a,b\n"}, "restarted_times"},
		{[]string{"a.csv", "t,u,v\n10:00,a,b\n", "b.csv", "t,u,v\n10:00,a,b\n"}, "b.csv|days are unknown"},
		{[]string{"a.csv", "t,u,v\n13/04/2019,a,b\n", "b.csv", "t,u,v\n04/13/2019,a,b\n"},
			"b.csv|line 2|another order"},
		{[]string{"a.csv", "t,u,v\n5,a,b\n", "b.csv", "t,u,v\n2019-02-08,a,b\n"}, "b.csv|a.csv|times are dates"},
		{[]string{"a.csv", "t,u,v\n5,a,b\n", "b.csv", "t,u,v,w\n5,a,b,2\n"}, "only one has weights"},
		{[]string{"a.csv", "t,u,v\n5,a,b\n", "b.csv", "t,u,v\n5,a,\n"}, "the first on line 2 of b.csv"},
		{[]string{"a.csv", "t,u,v\n5,a,b\n", "b.csv", string(mustRead(t, "testdata/network-v1.csv"))}, "read alone"},
	} {
		dir := folder(t, c.files...)
		for _, path := range []string{filepath.Join(dir, "*.csv"), write(t, "days.zip", zipped(c.files...))} {
			expect(t, c.files[1], outcome(LoadRecord(t.Context(), []string{path}, Options{})), c.want)
		}
	}
}

func TestPaths(t *testing.T) {
	dir := folder(t, "a.csv", clean, "b[1].csv", clean, "nodes.txt", "id,team\nZoë,x\n")
	t.Setenv("HOME", dir)
	record, err := LoadRecord(t.Context(), []string{"~/a.csv", "~/b[1].csv"}, Options{Nodes: "~/nodes.txt", Bin: "1d"})
	if err != nil {
		t.Fatal(err)
	}
	p := record.Network.Provenance()
	if p.Input != "a.csv and b[1].csv" || strings.Join(p.Settings, "; ") != "Bin 1d; Nodes nodes.txt" ||
		!p.Doubted("nodes_not_listed") || record.Report.Rows != 6 || record.Report.Files != 2 {
		t.Errorf("%+v, %+v", p, record.Report)
	}
	for paths, want := range map[string]string{
		"~/c.csv":         "directory in the folder " + dir + `, which has "a.csv" and "b[1].csv"`,
		"~/*.dat":         "directory in the folder " + dir,
		"~/no/c.csv":      "is not there either",
		"~":               "this is a folder",
		"~/a.csv ~/*.csv": "named twice",
	} {
		_, err := LoadRecord(t.Context(), strings.Fields(paths), Options{})
		expect(t, paths, outcome(nil, err), want)
		if strings.Contains(err.Error(), "no such file") != errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", paths, err)
		}
	}
}

func TestAnOpenFileIsProtected(t *testing.T) {
	path := write(t, "links.csv", clean)
	file := testutil.Must(os.Open(path))
	defer func() { _ = file.Close() }()
	if net, _, err := Read(t.Context(), file, Options{}); err != nil || net.Provenance().Input != "links.csv" {
		t.Fatal(net, err)
	}
	if atomicfile.WriteBytes(path, nil) == nil {
		t.Error("the input was replaced")
	}
}

func TestFormatsThatAreNotReadAreNamed(t *testing.T) {
	for content, name := range map[string]string{
		`<?xml version="1.0"?><graphml>`:          "GraphML",
		"\n<!DOCTYPE html>\n<html>":               "web page",
		"Creator \"igraph\"\ngraph\n[\n":          "GML",
		"digraph G {\na -> b\n}":                  "Graphviz",
		"*Vertices 3\n1 \"a\"\n":                  "Pajek",
		"%%MatrixMarket matrix coordinate real\n": "Matrix Market",
		"version https://git-lfs.example/spec\n":  "git lfs pull",
		gzipped("RDX3\nX\n"):                      "write.csv",
		zipped("mimetype", "x"):                   "OpenDocument",
		"\xd0\xcf\x11\xe0\xa1\xb1":                "old or encrypted Excel",
		"\x80\x04\x95":                            "pickle",
		"\xfd7zXZ\x00":                            "xz",
	} {
		_ = refuses(t, content, Options{}, name, "which is not read; ")
	}
	read(t, "graph,source,target,t\n{,a,b,5\n", Options{})
}
