// Package words writes values and texts for people to read.
package words

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Counted writes a number of things.
func Counted(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Format(n) + " " + thing
}

// Columns returns how many columns of a terminal text takes.
func Columns(text string) (n int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n += 2
		} else if !unicode.Is(unicode.Mn, r) {
			n++
		}
	}
	return n
}

// Printable replaces what would break a line, an XML file or a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, text)
}

// Shorten cuts text to most characters, the last of them an ellipsis.
func Shorten(text string, most int) string {
	n, cut := 0, 0
	for i := range text {
		if n++; n == most {
			cut = i
		} else if n > most {
			return text[:cut] + "…"
		}
	}
	return text
}

// JoinFilled joins the parts that are not empty.
func JoinFilled(separator string, parts ...string) string {
	filled := make([]string, 0, len(parts))
	for _, part := range parts {
		if part != "" {
			filled = append(filled, part)
		}
	}
	return strings.Join(filled, separator)
}
