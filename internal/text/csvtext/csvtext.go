// Package csvtext keeps text from being run as a formula when a spreadsheet
// opens an exported table.
package csvtext

import "strings"

// Guard puts an apostrophe before text that a spreadsheet would evaluate.
// Text that already looks guarded gets one more, so that no two texts become one.
func Guard(text string) string {
	if formula(text) {
		return "'" + text
	}
	return text
}

func formula(text string) bool {
	text = strings.TrimLeft(text, "' ")
	return text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0
}
