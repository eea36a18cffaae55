package tnkit

import (
	"strconv"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/text/phrase"
)

// rowsOf returns row(0) to row(count−1).
func rowsOf[T any](count int, row func(i int) T) []T {
	rows := make([]T, max(count, 0))
	for i := range rows {
		rows[i] = row(i)
	}
	return rows
}

// roughly rounds an estimate for a sentence: to three digits, or to a whole number.
func roughly(x float64) float64 {
	text := strconv.FormatFloat(x, 'g', 3, 64)
	if x >= 1000 {
		text = strconv.FormatFloat(x, 'f', 0, 64)
	}
	rounded, _ := strconv.ParseFloat(text, 64) // its input is a number
	return rounded
}

// counted writes a count with its noun, which takes an s in the plural.
func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return display.Format(count) + " " + noun
}

// percent writes a share as a percentage.
func percent(share float64) string { return display.Format(display.Percent(share)) }

// someOf lists the first few names and counts the others.
func someOf(names []string) string {
	const most = 5
	return phrase.List("%s", names, most)
}
