package datetext

import "bytes"

type number struct{ value, digits int }

// scanner sorts the parts of a date into its numbers, its month name, and the
// clock and zone, which may stand anywhere among them.
type scanner struct {
	text    []byte // what is left
	numbers [3]number
	count   int
	month   int
	mark    byte // what follows the first number
	bare    bool // the clock is one digit, which needs AM or PM
	half    bool // AM or PM was read
	date    Date
}

func (s *scanner) scan(text []byte) bool {
	s.text = text
	for ok := true; len(s.text) > 0; {
		switch c := s.text[0]; {
		case c-'0' <= 9:
			ok = s.numeral()
		case s.date.Clock && (c == '+' || c == '-'):
			ok = s.offset()
		case c == ' ' || c == '-' || c == '/' || c == '.' || c == ',' || c == ':' || c == '_':
			s.text = s.text[1:]
		case (c == '(' || c == '[') && s.date.Zoned: // the zone once more, by name
			return true
		case isLetter(c):
			ok = s.word()
		default:
			ok = s.skip("\u00a0") || s.skip("\u202f") || s.skip("年") || s.skip("月") || s.skip("日")
		}
		if !ok {
			return false
		}
	}
	return s.half || !s.bare
}

func (s *scanner) skip(prefix string) bool {
	found := len(s.text) >= len(prefix) && string(s.text[:len(prefix)]) == prefix
	if found {
		s.text = s.text[len(prefix):]
	}
	return found
}

// number reads up to the given number of digits.
func (s *scanner) number(most int) (n number) {
	text := s.text[:min(most, len(s.text))]
	for ; n.digits < len(text) && text[n.digits]-'0' <= 9; n.digits++ {
		n.value = 10*n.value + int(text[n.digits]-'0')
	}
	s.text = s.text[n.digits:]
	return n
}

// numeral reads a number of the date, a date without marks, or a clock.
func (s *scanner) numeral() bool {
	start := s.text
	n := s.number(15)
	var next byte
	if len(s.text) > 0 {
		next = s.text[0]
	}
	// 20190218, perhaps with hours, minutes and seconds. Ten digits below 19… are a Unix time.
	compact := n.digits == 8 || n.digits == 12 || n.digits == 14 || n.digits == 10 && n.value/1e8 >= 19
	dateRead := s.count == 3 || s.count == 2 && s.month > 0
	// In SAS's 18FEB19:13:05:00, the first number before a colon is still the year.
	sasYear := s.month > 0 && next == ':' && bytes.Count(start[:min(len(start), len("19:13:05:"))], []byte{':'}) >= 3
	switch {
	case s.count == 0 && compact:
		s.text = start
		s.numbers, s.count = [3]number{s.number(4), s.number(2), s.number(2)}, 3
	case dateRead || n.digits <= 2 && next == ':' && !sasYear:
		s.text = start
		return !s.date.Clock && n.digits != 3 && s.clock()
	default:
		if s.count == 0 {
			s.mark = next
		}
		s.numbers[s.count] = n
		s.count++
	}
	return true
}

// clock reads 9:05, 09:05:30.25, 09.05.30, 9h05 or 090530.
func (s *scanner) clock() bool {
	parts := [3]number{s.number(2)}
	for i := 1; i < 3; i++ {
		before := s.text
		_ = s.skip(":") || s.skip(".") || i == 1 && s.skip("h")
		if parts[i] = s.number(2); parts[i].digits == 0 {
			s.text = before
			break
		} else if parts[i].digits == 1 && before[0] != ':' {
			return false
		}
	}
	if parts[2].digits > 0 && (s.skip(".") || s.skip(",")) {
		fraction := s.number(9)
		for range 9 - fraction.digits {
			fraction.value *= 10
		}
		s.date.Nano = int32(fraction.value)
		s.number(9)
	}
	s.bare = parts[0].digits == 1 && parts[1].digits == 0
	second := min(parts[2].value, 59) // a leap second stays in its minute
	s.date.Wall, s.date.Clock = int64(3600*parts[0].value+60*parts[1].value+second), true
	return parts[1].value < 60 && parts[2].value <= 60 && s.date.Wall <= 86400
}

// offset reads +01:00, -0500 or +1.
func (s *scanner) offset() bool {
	sign := int32(1)
	if s.text[0] == '-' {
		sign = -1
	}
	s.text = s.text[1:]
	hours := s.number(2)
	s.skip(":")
	minutes := s.number(2)
	ok := s.date.Offset == 0 && hours.digits > 0 && hours.value <= 15 && minutes.value < 60 && minutes.digits != 1
	s.date.Zoned, s.date.Offset = true, sign*int32(3600*hours.value+60*minutes.value)
	return ok
}
