package npy

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func array(kind, data string) string {
	var out strings.Builder
	testutil.Must(0, WriteHeader(&out, false, 1, 2))
	return strings.Replace(out.String(), "<f8", kind, 1) + data
}

func TestTypes(t *testing.T) {
	for text, want := range map[string][]float64{
		array("|b1", "\x00\x01"):                         {0, 1},
		array("|i1", "\xff\x02"):                         {-1, 2},
		array("|u1", "\xff\x02"):                         {255, 2},
		array(">u2", "\x01\x00\xff\xff"):                 {256, 65535},
		array("<i4", "\xfe\xff\xff\xff\x00\x01\x00\x00"): {-2, 256},
		array("<i8", strings.Repeat("\xff", 16)):         {-1, -1},
	} {
		r, got := testutil.Must(NewReader(strings.NewReader(text))), make([]float64, 2)
		if err := r.Read(got); err != nil || !slices.Equal(got, want) || !slices.Equal(r.Shape, []int{1, 2}) {
			t.Errorf("%q gave %v of shape %v, %v", text, got, r.Shape, err)
		}
		if r.Read(got) == nil {
			t.Errorf("%q has numbers past its end", text)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte(array("<f4", "12345678")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := NewReader(bytes.NewReader(data)); err == nil && r.Read(make([]float64, len(data))) == nil {
			t.Fatal("there are more numbers than bytes")
		}
	})
}
