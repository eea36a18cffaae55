// Package netio reads temporal networks from files and writes them back.
//
// # Edge lists
//
// [Load] and [Read] take a table with a row for each time-stamped link, and sort
// its rows into bins. The table may be text, Parquet, a workbook, JSON or GEXF, in
// one file or several, plain or packed. They find the header, the columns, the
// decimal mark and the spelling of dates unaided. What the file leaves open they
// never guess: the error shows the line and names the option that settles it. A
// [Report] accounts for every row, and a [Record] also gives the rows with their
// own times.
//
// Ids are text, so 007, 7 and NA are three nodes. Nodes are ordered by name,
// whole numbers by their value, and the order of the rows changes nothing.
//
// [Save] writes an edge list that [Load] turns into an equal network.
//
// # Matrices and series
//
// [Load] also reads a .npy stack of adjacency matrices, which [SaveStack] writes.
// [SaveMatrix] writes any matrix, and [LoadSeries] reads columns of numbers.
//
// Every write is atomic: a file is either replaced whole or left as it was.
//
// # The way of the data
//
// A file's format, chosen from the table in formats.go, only yields typed columns.
// The top of the file gives the columns their roles (layout.go), with the help of
// the table of dialects (dialects.go). Parsers then filter batches of rows and turn
// them into chunks of a log (parser.go), which are binned as they lie (build.go).
package netio
