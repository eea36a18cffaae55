// Package phrase writes the small parts of sentences that messages and cards share.
package phrase

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// List writes the first few items in a format such as %s or %q, and counts the
// others: "a, b and 3 more". A list that is one too long is written whole.
func List(format string, items []string, most int) string {
	if len(items) <= most+1 {
		most = len(items)
	}
	texts := make([]string, most)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, items[i])
	}
	list := strings.Join(texts, ", ")
	if most < len(items) {
		list += fmt.Sprintf(" and %d more", len(items)-most)
	}
	return list
}

// Capitalised returns the text with a capital first letter.
func Capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
