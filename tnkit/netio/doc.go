// Package netio reads temporal networks from files and writes them back.
//
// # Edge lists
//
// [Load] and [Read] take a table with a row for each time-stamped link, plain or
// packed with gzip or zip, and sort its rows into bins. They find the separator,
// the header, the decimal mark and the spelling of dates unaided. What the file
// leaves open they never guess: the error shows the line and names the option
// that settles it. A [Report] accounts for every row.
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
package netio
