package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/tnkit/tnkit/internal/system/limit"
)

// MaxDepth bounds the nesting of objects and arrays.
const MaxDepth = 64

// scanner steps through JSON text. Unlike a decoder it builds no values, keeps
// the digits of numbers, and takes the NaN and Infinity that Python writes.
type scanner struct {
	data      []byte
	at, depth int
}

// peek returns the next character that is not blank, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// accept passes over the next character if it is c.
func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) done() bool { return s.peek() == 0 && s.at == len(s.data) }

// expected returns the error for finding something else than what.
func (s *scanner) expected(what string) error {
	if s.done() {
		return fmt.Errorf("the JSON is cut short where %s should follow", what)
	}
	line := 1 + bytes.Count(s.data[:s.at], []byte("\n"))
	return fmt.Errorf("line %d of the JSON has %s where %s should be", line, s.excerpt(), what)
}

// excerpt quotes the first characters of what comes next.
func (s *scanner) excerpt() string {
	const characters = 20
	return fmt.Sprintf("%.*q", characters, s.data[s.at:min(s.at+utf8.UTFMax*characters, len(s.data))])
}

// each calls item for every item of the array or the object that comes next.
// The item must be read by the call. Its key is nil in an array.
func (s *scanner) each(item func(key []byte) error) error {
	closing := byte(']')
	if opening := s.peek(); opening == '{' {
		closing = '}'
	} else if opening != '[' {
		return s.expected("an object or an array")
	}
	if s.depth == MaxDepth {
		return fmt.Errorf("%w: the JSON is nested over %d deep", limit.ErrTooLarge, MaxDepth)
	}
	s.at, s.depth = s.at+1, s.depth+1
	for first := true; s.peek() != closing; first = false {
		if !first && !s.accept(',') {
			return s.expected("a comma or " + string(closing))
		}
		var key []byte
		var err error
		if closing == '}' {
			key, err = s.key()
		}
		if err == nil {
			err = item(key)
		}
		if err != nil {
			return err
		}
	}
	s.at, s.depth = s.at+1, s.depth-1
	return nil
}

func (s *scanner) key() ([]byte, error) {
	if s.peek() != '"' {
		return nil, s.expected("a key in double quotes")
	}
	key, err := s.text()
	if err == nil && !s.accept(':') {
		err = s.expected("a colon")
	}
	return key, err
}

// text reads the string that comes next.
func (s *scanner) text() ([]byte, error) {
	escaped := false
	for end := s.at + 1; end < len(s.data) && s.data[end] >= ' '; end++ {
		switch s.data[end] {
		case '\\':
			escaped = true
			end++
		case '"':
			text := s.data[s.at+1 : end]
			if escaped {
				var decoded string
				if json.Unmarshal(s.data[s.at:end+1], &decoded) != nil {
					return nil, s.expected("a string with valid escapes")
				}
				text = []byte(decoded)
			}
			s.at = end + 1
			return text, nil
		}
	}
	return nil, s.expected("a string that ends on its line")
}

// scalar reads a string, a number, a truth value or null, as the text of a cell.
func (s *scanner) scalar() ([]byte, error) {
	if s.peek() == '"' {
		return s.text()
	}
	end, whole := s.at, true
	for ; end < len(s.data) && !endsWord(s.data[end]); end++ {
		whole = whole && s.data[end] >= '0' && s.data[end] <= '9'
	}
	word := s.data[s.at:end]
	switch {
	case whole && len(word) > 0:
	case string(word) == "null" || string(word) == "NaN":
		word = nil
	case len(word) == 0 || word[0] == '[' || word[0] == '{':
		return nil, s.expected("a string or a number")
	case json.Valid(word):
		word = plainNumber(word)
	case string(bytes.TrimPrefix(word, []byte("-"))) != "Infinity":
		return nil, s.expected("a value")
	}
	s.at = end
	return word, nil
}

func endsWord(c byte) bool { return c <= ' ' || c == ',' || c == '}' || c == ']' }

// plainNumber spells a number in one way, so that the ids 100000, 100000.0 and
// 1e5 are one node. Without an exponent all its digits stay.
func plainNumber(word []byte) []byte {
	if bytes.ContainsAny(word, "eE") {
		const longest = 1e21 // JavaScript writes smaller numbers out too
		value, err := strconv.ParseFloat(string(word), 64)
		if err == nil && value == math.Trunc(value) && math.Abs(value) < longest {
			return strconv.AppendFloat(nil, value, 'f', -1, 64)
		}
	} else if bytes.IndexByte(word, '.') >= 0 {
		return bytes.TrimSuffix(bytes.TrimRight(word, "0"), []byte("."))
	}
	return word
}

func (s *scanner) nested() bool { return s.peek() == '{' || s.peek() == '[' }

// skip passes over the value that comes next.
func (s *scanner) skip([]byte) error {
	if s.nested() {
		return s.each(s.skip)
	}
	_, err := s.scalar()
	return err
}
