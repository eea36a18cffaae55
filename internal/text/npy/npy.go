// Package npy reads and writes NumPy's .npy files of real numbers.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// Magic is how every .npy file begins.
const Magic = "\x93NUMPY"

var errDamaged = errors.New("the .npy file is damaged or cut short")

// Reader reads an array's numbers in the order in which they are stored.
type Reader struct {
	// Shape holds the length of each axis.
	Shape []int
	// Fortran says that the first index runs fastest, and not the last.
	Fortran bool

	source io.Reader
	size   int
	native bool // the usual type, which needs no call per number
	decode func([]byte) float64
	buffer []byte
}

// NewReader reads the header of an array of booleans, integers or floats.
func NewReader(source io.Reader) (*Reader, error) {
	var lead [12]byte
	if _, err := io.ReadFull(source, lead[:10]); err != nil || string(lead[:6]) != Magic {
		return nil, errors.New("this is not a .npy file")
	}
	if lead[6] > 1 { // later versions give the header's length in four bytes
		if _, err := io.ReadFull(source, lead[10:]); err != nil {
			return nil, errDamaged
		}
	}
	header := make([]byte, min(binary.LittleEndian.Uint32(lead[8:]), 1<<16))
	if _, err := io.ReadFull(source, header); err != nil {
		return nil, errDamaged
	}
	text := strings.NewReplacer(" ", "", `"`, "'").Replace(string(header))
	between := func(before, after string) string {
		_, rest, _ := strings.Cut(text, before)
		value, _, _ := strings.Cut(rest, after)
		return value
	}
	r := &Reader{source: source, Fortran: strings.Contains(text, "'fortran_order':True")}
	separates := func(c rune) bool { return c == ',' || c == 'L' } // Python 2 wrote an L after a long
	for length := range strings.FieldsFuncSeq(between("'shape':(", ")"), separates) {
		n, err := strconv.ParseUint(length, 10, 31)
		if err != nil {
			return nil, errDamaged
		}
		r.Shape = append(r.Shape, int(n))
	}
	kind := between("'descr':'", "'")
	if r.decode = decoder(kind); r.decode == nil {
		return nil, fmt.Errorf("the array has the type %q; convert it with astype(float) first", kind)
	}
	r.size, r.native = int(kind[2]-'0'), kind == "<f8"
	return r, nil
}

func decoder(kind string) func([]byte) float64 {
	if len(kind) != 3 {
		return nil
	}
	var order binary.ByteOrder = binary.LittleEndian
	if kind[0] == '>' {
		order = binary.BigEndian
	}
	return map[string]func([]byte) float64{
		"b1": func(b []byte) float64 { return float64(min(b[0], 1)) },
		"u1": func(b []byte) float64 { return float64(b[0]) },
		"i1": func(b []byte) float64 { return float64(int8(b[0])) },
		"u2": func(b []byte) float64 { return float64(order.Uint16(b)) },
		"i2": func(b []byte) float64 { return float64(int16(order.Uint16(b))) },
		"u4": func(b []byte) float64 { return float64(order.Uint32(b)) },
		"i4": func(b []byte) float64 { return float64(int32(order.Uint32(b))) },
		"u8": func(b []byte) float64 { return float64(order.Uint64(b)) },
		"i8": func(b []byte) float64 { return float64(int64(order.Uint64(b))) },
		"f4": func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) },
		"f8": func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) },
	}[kind[1:]]
}

// Read fills values with the next numbers.
func (r *Reader) Read(values []float64) error {
	if len(r.buffer) < len(values)*r.size {
		r.buffer = make([]byte, len(values)*r.size)
	}
	_, err := io.ReadFull(r.source, r.buffer[:len(values)*r.size])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errDamaged
	} else if err != nil {
		return err
	}
	if r.native {
		for i := range values {
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(r.buffer[8*i:]))
		}
		return nil
	}
	for i := range values {
		values[i] = r.decode(r.buffer[i*r.size:])
	}
	return nil
}

// WriteHeader begins an array of float64, or of complex128 as pairs of them,
// with at least two axes, the last of which runs fastest.
func WriteHeader(w io.Writer, isComplex bool, shape ...int) error {
	kind := "<f8"
	if isComplex {
		kind = "<c16"
	}
	lengths := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", kind, lengths)
	text += strings.Repeat(" ", 63-(10+len(text))%64) + "\n" // the numbers begin at a multiple of 64
	_, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(len(text))), text...))
	return err
}

// Write writes the next numbers.
func Write(w io.Writer, values []float64) error { return binary.Write(w, binary.LittleEndian, values) }
