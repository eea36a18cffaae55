package netio

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
)

const (
	unpackFirst = "unpack it first; gzip, bzip2, zip and tar are read"
	fromR       = "in R, write its table of links with write.csv"
	fromPandas  = "write its table of links as CSV or Parquet, such as with pandas"
	fromGraph   = "save its links as CSV with the columns time, source and target, or the graph as dynamic GEXF"
)

// unreadFormats are those that are only named, after [fileFormats].
var unreadFormats = []fileFormat{
	{name: "an OpenDocument spreadsheet", matches: holds("mimetype"), advice: "save it as .xlsx or CSV"},
	{name: "a binary Excel workbook", matches: holds("xl/workbook.bin"), advice: "save it as .xlsx or CSV"},
	{name: "an Apple Numbers file", matches: holds("Index/Document.iwa"), advice: "export it as .xlsx or CSV"},
	{name: "a Word document", matches: holds("word/document.xml"), advice: saveAsCSV},
	{name: "an old or encrypted Excel workbook", matches: begins("\xd0\xcf\x11\xe0"),
		advice: "save it as .xlsx without a password, or as CSV"},
	{name: "a GraphML file", matches: markup("<graphml"), advice: fromGraph},
	{name: "a web page", matches: matching(`(?is)\A\s*(<!doctype html|<html|<table[ >])`),
		advice: "if a download gave it in place of the data, fetch the raw file"},
	{name: "a Stata file", matches: isStata, advice: "in Stata, use export delimited"},
	{name: "an XML file", matches: markup("<?xml"), advice: saveAsCSV},
	{name: "a GML file", matches: matching(`\A\s*((Creator|Version|#).*\s+)*graph\s*\[`), advice: fromGraph},
	{name: "a Graphviz file", matches: matching(`\A\s*(strict )?(di)?graph\b[^,;\t\n]*\{`), advice: fromGraph},
	{name: "a Pajek file", matches: matching(`(?i)\A\s*(%.*\s+)*\*(vertices|network)\s`), advice: fromGraph},
	{name: "a Matrix Market file", matches: begins("%%MatrixMarket"),
		advice: "it is one matrix without times, so " + saveAsCSV + " and its time"},
	{name: "a pointer of Git LFS", matches: begins("version https://git-lfs"),
		advice: "fetch the file itself with git lfs pull"},
	{name: "an R data file", matches: matching(`\A(RD[AXB][23]\n|X\n\x00\x00)`), advice: fromR},
	{name: "a Feather or Arrow file", matches: begins("ARROW1"), advice: fromPandas},
	{name: "a Python pickle", matches: isPickle, advice: fromPandas},
	{name: "an HDF5 file", matches: begins("\x89HDF"), advice: fromPandas},
	{name: "an SQLite database", matches: begins("SQLite format 3"), advice: fromPandas},
	{name: "an SPSS file", matches: begins("$FL"), advice: saveAsCSV},
	{name: "a MATLAB file", matches: begins("MATLAB "), advice: "in MATLAB, write its links with writetable"},
	{name: "a PDF file", matches: begins("%PDF-"), advice: saveAsCSV},
	{name: "packed with xz", matches: begins("\xfd7zXZ"), advice: unpackFirst},
	{name: "packed with Zstandard", matches: begins("\x28\xb5\x2f\xfd"), advice: unpackFirst},
	{name: "a 7-Zip archive", matches: begins("7z\xbc\xaf"), advice: unpackFirst},
	{name: "a RAR archive", matches: begins("Rar!\x1a"), advice: unpackFirst},
}

// matching tests the head with a regular expression, which is compiled only when
// it is needed, since every cell of a notebook would pay for it at its start.
func matching(pattern string) func(sample) bool {
	return func(s sample) bool {
		start := bytes.TrimSpace(s.head)
		if len(start) == 0 || start[0]-'0' <= 9 {
			return false // rows of numbers, as most files have
		}
		return regexp.MustCompile(pattern).Match(s.head)
	}
}

// isStata matches the tag of new files, or the release, byte order and type of old ones.
func isStata(s sample) bool {
	old := len(s.head) > 3 && 113 <= s.head[0] && s.head[0] <= 115 && s.head[1]-1 <= 1 && s.head[2] == 1
	return old || begins("<stata_dta>")(s)
}

// isPickle matches the opcode PROTO with a protocol from 2 to 5.
func isPickle(s sample) bool {
	return len(s.head) > 1 && s.head[0] == 0x80 && 2 <= s.head[1] && s.head[1] <= 5
}

// formatOf returns the format of a file, or nil for a table of text.
func formatOf(s sample) *fileFormat {
	for _, list := range [][]fileFormat{fileFormats, unreadFormats} {
		if i := slices.IndexFunc(list, func(f fileFormat) bool { return f.matches(s) }); i >= 0 {
			return &list[i]
		}
	}
	return nil
}

func (f *fileFormat) unread() error {
	return fmt.Errorf("this is %s, which is not read; %s", f.name, f.advice)
}
