//go:build !purego

package delimited

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

func findStops(text []byte, separator byte, ends []int32) int {
	if !hasAVX2 || len(text) == 0 || len(ends) < slack {
		return findStopsPortably(text, separator, ends)
	}
	_ = text[:len(text)+slack]
	n := findStopsAVX2(&text[0], len(text), separator, &ends[0], len(ends)-slack)
	for n > 0 && int(ends[n-1]) >= len(text) {
		n--
	}
	return n
}

// findStopsAVX2 reads whole pieces of 64 bytes, and so finds stops beyond the end of
// the text too. It begins no piece after it has found more than most.
//
//go:noescape
func findStopsAVX2(text *byte, length int, separator byte, ends *int32, most int) int

func readIntegers(text []byte, ends []int32, width int, values []int64) bool {
	if !hasAVX2 || len(values) == 0 {
		return readIntegersPortably(text, ends, width, values)
	}
	_, _ = text[:len(text)+mostDigits], ends[(len(values)-1)*width+1]
	return readIntegersAVX2(&text[0], &ends[0], width, &values[0], len(values))
}

//go:noescape
func readIntegersAVX2(text *byte, ends *int32, width int, values *int64, rows int) bool
