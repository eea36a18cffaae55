package delimited

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// Decimal is the mark before the fraction of a column's numbers.
type Decimal byte

// The decimal marks. With Unknown, "1,234" and "1.234" are both ambiguous; with
// LikelyPoint only the first is.
const (
	Unknown     Decimal = 0
	LikelyPoint Decimal = 1
	Point       Decimal = '.'
	Comma       Decimal = ','
)

// The ways in which a field fails to be a number. Each completes a sentence
// that begins with the field.
var (
	ErrNotNumber = errors.New("is not a number")
	ErrAmbiguous = errors.New("may have a decimal mark or a thousands mark")
	ErrOtherMark = errors.New("has another decimal mark than the rest of its column")
)

// DefaultDecimal returns what is known before any number has been seen.
// Semicolons are the separator of places that write 1.234 for a thousand.
func (d Dialect) DefaultDecimal() Decimal {
	if d.Separator == ';' {
		return Unknown
	}
	return LikelyPoint
}

// Settled reports whether the mark is known.
func (d Decimal) Settled() bool { return d == Point || d == Comma }

// Learn settles the mark if the field can be read in only one way, and reports
// whether the field is ambiguous as things stand.
func (d *Decimal) Learn(field []byte) (ambiguous bool) {
	if d.Settled() || !strings.ContainsAny(string(field), ".,") {
		return false
	}
	_, point := Point.Plain(field)
	_, comma := Comma.Plain(field)
	switch {
	case point == nil && comma != nil:
		*d = Point
	case comma == nil && point != nil:
		*d = Comma
	}
	_, err := d.Plain(field)
	return errors.Is(err, ErrAmbiguous)
}

var blanks = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "'", " ", "’", " ", "−", "-")

// Plain rewrites a number without thousands marks and with a decimal point.
func (d Decimal) Plain(field []byte) (string, error) {
	text := blanks.Replace(strings.TrimSpace(string(field)))
	point, isPoint := ungroup(text, ".", ",")
	comma, isComma := ungroup(text, ",", ".")
	switch {
	case !isPoint && !isComma:
		return "", ErrNotNumber
	case (d == Point || d == LikelyPoint) && !isPoint, d == Comma && !isComma:
		return "", ErrOtherMark
	case d == Comma || !isPoint:
		return comma, nil
	case d == Point || !isComma || point == comma || d == LikelyPoint && !strings.Contains(text, ","):
		return point, nil
	}
	return "", ErrAmbiguous
}

// ungroup reads text with the given marks. Spaces can group digits too.
func ungroup(text, decimal, thousands string) (string, bool) {
	whole, fraction, found := strings.Cut(text, decimal)
	if strings.ContainsAny(fraction, "., ") || strings.ContainsAny(text, "_xX") {
		return "", false
	}
	if groups := strings.Split(strings.ReplaceAll(whole, " ", thousands), thousands); len(groups) > 1 {
		if lead := strings.TrimLeft(groups[0], "+-"); lead == "" || len(lead) > 3 || lead[0] == '0' {
			return "", false
		}
		for _, group := range groups[1:] {
			if len(group) != 3 || strings.Trim(group, "0123456789") != "" {
				return "", false
			}
		}
		whole = strings.Join(groups, "")
	}
	if found {
		whole += "." + fraction
	}
	_, err := strconv.ParseFloat(whole, 64)
	return whole, !errors.Is(err, strconv.ErrSyntax)
}

// Digits reads an optional minus sign and up to 19 digits with at most one
// decimal mark among them, as value / 10^places. It declines all else,
// including what might be ambiguous.
func (d Decimal) Digits(field []byte) (value int64, places int, ok bool) {
	negative := len(field) > 0 && field[0] == '-'
	if negative {
		field = field[1:]
	}
	u, n := digitRun(0, field)
	if n < len(field) {
		if c := field[n]; c != byte(d) && d.Settled() || !d.Settled() && (c != '.' || d != LikelyPoint) {
			return 0, 0, false
		}
		if u, places = digitRun(u, field[n+1:]); n+1+places < len(field) {
			return 0, 0, false
		}
	}
	if n+places == 0 || len(field) > 19 || u >= 1<<63 {
		return 0, 0, false
	}
	if negative {
		return -int64(u), places, true
	}
	return int64(u), places, true
}

// digitRun appends the digits that text begins with to a value, and counts them.
func digitRun(value uint64, text []byte) (_ uint64, n int) {
	for cap(text)-n >= 8 {
		digits := binary.LittleEndian.Uint64(text[n:n+8]) ^ '0'*eachByte
		more := min(bits.TrailingZeros64(notDigits(digits))/8, len(text)-n)
		if more > 0 {
			value, n = value*wholePowers[more]+decimalValue(digits, more), n+more
		}
		if more < 8 {
			return value, n
		}
	}
	for ; n < len(text) && text[n]-'0' <= 9; n++ {
		value = 10*value + uint64(text[n]-'0')
	}
	return value, n
}

// quotient returns value / power, rounded once, for positive numbers below 2⁶³.
func quotient(value, power uint64) float64 {
	up, down := bits.LeadingZeros64(value)-1, bits.LeadingZeros64(power)
	q, rest := bits.Div64(value<<up, 0, power<<down)
	// The quotient has over 60 bits. Its last is set if any were lost, so that the
	// conversion rounds as the exact value would.
	const exponentBias, fractionBits = 1023, 52
	sticky := q>>1 | q&1 | min(rest, 1)
	scale := math.Float64frombits(uint64(exponentBias+down-up-63) << fractionBits)
	return float64(int64(sticky)) * scale
}

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// Float reads a number. NaN and the infinities count as numbers.
func (d Decimal) Float(field []byte) (float64, error) {
	if value, places, ok := d.Digits(field); ok && -1<<53 < value && value < 1<<53 {
		return float64(value) / powersOfTen[places], nil // both are exact, so the quotient is rounded once
	} else if ok {
		return math.Copysign(quotient(uint64(max(value, -value)), uint64(powersOfTen[places])), float64(value)), nil
	}
	// Package strconv also reads Go's 1_000 and 0x10, which no table means as numbers.
	if (d == Point || d == LikelyPoint) && !bytes.ContainsAny(field, "_xX") {
		if x, err := strconv.ParseFloat(string(field), 64); err == nil {
			return x, nil
		}
	}
	text, err := d.Plain(field)
	if err != nil {
		return 0, err
	}
	x, _ := strconv.ParseFloat(text, 64) // Plain has checked the syntax, and overflow gives an infinity
	return x, nil
}
