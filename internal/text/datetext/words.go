package datetext

import (
	"bytes"
	"strings"
	"time"
)

// The months in English, Dutch, German, French, Spanish, Italian and Portuguese,
// with the short forms that are not the start of a name.
var months = byPrefix(
	"january januari jänner janvier enero gennaio janeiro",
	"february februari février fevrier febrero febbraio fevereiro",
	"march maart mrt märz maerz mrz mars marzo março",
	"april avril abril aprile",
	"may mei mai mayo maggio maio",
	"june juni juin junio giugno junho",
	"july juli juillet julio luglio julho",
	"august augustus août aout agosto",
	"september septembre septiembre settembre setembro",
	"october oktober octobre octubre ottobre outubro",
	"november novembre noviembre novembro",
	"december dezember décembre decembre diciembre dicembre dezembro", //nolint:misspell // French, unaccented
)

var weekdays = byPrefix("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

// byPrefix gives the place, from 1, of the group that has a name which begins
// with three or more given letters. Letters that suit two groups give −1.
func byPrefix(groups ...string) map[string]int {
	places := map[string]int{}
	for i, group := range groups {
		for name := range strings.FieldsSeq(group) {
			for n := 3; n <= len(name); n++ {
				if other := places[name[:n]]; other == 0 || other == i+1 {
					places[name[:n]] = i + 1
				} else {
					places[name[:n]] = -1
				}
			}
		}
	}
	return places
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// letters appends the word at the start of text in small letters.
func letters(word, text []byte) []byte {
	const accented = 0xc3 // the first byte of À to ÿ
	for n := 0; n < len(text); n = len(word) {
		if isLetter(text[n]) {
			word = append(word, text[n]|0x20)
		} else if text[n] == accented && n+1 < len(text) {
			word = append(word, accented, text[n+1]|0x20)
		} else {
			break
		}
	}
	return word
}

func (s *scanner) word() bool {
	word := letters(make([]byte, 0, 16), s.text)
	n := len(word)
	written := s.text[:n]
	s.text = s.text[n:]
	switch string(word) {
	case "t", "at", "of", "de", "st", "nd", "rd", "th":
		return true
	case "z", "ut", "utc", "gmt":
		s.date.Zoned = true
		return true
	case "a", "p":
		return (s.skip(".m") || s.skip(".M")) && s.halfDay(word[0] == 'p')
	case "am", "pm":
		return s.halfDay(word[0] == 'p')
	case "w":
		return s.week()
	case "m":
		return s.period(1)
	case "q":
		return s.period(3)
	}
	if month := months[string(word)]; month > 0 {
		first := s.month == 0
		s.month = month
		return first
	}
	if weekdays[string(word)] > 0 {
		return true
	}
	s.date.Zone = written
	return s.date.Clock && n >= 3 && n <= 5 && bytes.Equal(written, bytes.ToUpper(written))
}

// week reads the rest of the ISO week 2019-W08, as its Monday, or of 2019-W08-3.
func (s *scanner) week() bool {
	year, week, weekday := s.numbers[0], s.number(2), 1
	if s.skip("-") || len(s.text) > 0 && s.text[0]-'0' <= 9 {
		weekday = s.number(1).value
	}
	date := time.Date(year.value, time.January, 4, 0, 0, 0, 0, time.UTC) // always in week 1
	date = date.AddDate(0, 0, 7*(week.value-1)+weekday-1-(int(date.Weekday())+6)%7)
	inYear, inWeek := date.ISOWeek()
	ok := s.count == 1 && s.month == 0 && year.digits == 4 && inYear == year.value && inWeek == week.value
	s.numbers, s.count = [3]number{{date.Year(), 4}, {int(date.Month()), 2}, {date.Day(), 2}}, 3
	return ok
}

// period reads the rest of the month 2019M02 or the quarter 2019-Q1 or Q1 2019, as its first day.
func (s *scanner) period(months int) bool {
	n := s.number(2)
	if s.count == 0 && months == 3 && (s.skip(" ") || s.skip("-") || s.skip("/")) {
		s.numbers[0], s.count = s.number(4), 1
	}
	ok := s.count == 1 && s.month == 0 && s.numbers[0].digits == 4 && n.value > 0
	s.numbers[1], s.numbers[2], s.count = number{(n.value-1)*months + 1, 2}, number{1, 2}, 3
	return ok
}

func (s *scanner) halfDay(afternoon bool) bool {
	const noon = 12 * 3600
	ok := s.date.Clock && !s.half && (s.date.Wall < noon+3600 || afternoon && s.date.Wall < 2*noon)
	s.half = true
	if s.date.Wall %= noon; afternoon {
		s.date.Wall += noon
	}
	return ok
}
