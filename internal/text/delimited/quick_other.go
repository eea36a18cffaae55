//go:build !amd64 || purego

package delimited

func findStops(text []byte, separator byte, ends []int32) int {
	return findStopsPortably(text, separator, ends)
}

func readIntegers(text []byte, ends []int32, width int, values []int64) bool {
	return readIntegersPortably(text, ends, width, values)
}
