// Command gen writes the assembly of package simd. It is a module of its own so
// that users of tnkit do not depend on avo.
//
// Each kernel is described once, for any vector width. What it computes is
// stated by its portable twin in package simd. All strides are in bytes.
package main

import (
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	asm.ConstraintExpr("!purego")
	avx2, avx512 := isa{"AVX2", 4}, isa{"AVX512", 8}
	for _, s := range []isa{avx2, avx512} {
		s.dot()
		s.axpy()
		for rows := 4; rows <= s.lanes; rows += 4 {
			for vectors := 1; vectors <= 3; vectors++ {
				s.tile(rows, vectors)
			}
		}
		s.spread()
		s.lookUp()
		s.rotate()
		s.reduce(1)
		s.reduce(2)
		s.bisect()
		s.gather()
		s.innerProducts()
		s.outerProducts()
	}
	prefetch()
	avx2.interleave()
	avx2.countsByTable()
	avx512.counts()
	asm.Generate()
}

// isa is an instruction set with lanes numbers to a vector.
type isa struct {
	name  string
	lanes int
}

// size returns the bytes in a vector.
func (s isa) size() int { return 8 * s.lanes }

// v returns vector register i.
func (s isa) v(i int) reg.VecPhysical { return vector(i, s.size()) }

func vector(i, bytes int) reg.VecPhysical {
	for _, r := range reg.Vector.Registers() {
		if int(r.PhysicalIndex()) == i && int(r.Size()) == bytes {
			return r.(reg.VecPhysical)
		}
	}
	panic("no such register")
}

func xmm(i int) reg.VecPhysical { return vector(i, 16) }

func (s isa) begin(name, signature string) {
	asm.TEXT(name+s.name, asm.NOSPLIT, signature)
	asm.Pragma("noescape")
}

func end() {
	asm.VZEROUPPER()
	asm.RET()
}

// zero clears count registers from first on.
func (s isa) zero(first, count int) {
	for i := first; i < first+count; i++ {
		asm.VXORPD(s.v(i), s.v(i), s.v(i))
	}
}

// sum leaves the sum of the lanes of register i in its lowest lane.
func (s isa) sum(i, spare int, add func(...op.Op)) {
	if s.lanes == 8 {
		asm.VEXTRACTF64X4(op.U8(1), s.v(i), vector(spare, 32))
		add(vector(spare, 32), vector(i, 32), vector(i, 32))
	}
	asm.VEXTRACTF128(op.U8(1), vector(i, 32), xmm(spare))
	add(xmm(spare), xmm(i), xmm(i))
	asm.VPERMILPD(op.U8(1), xmm(i), xmm(spare))
	add(xmm(spare), xmm(i), xmm(i))
}

// arg loads an integer or pointer argument.
func arg(name string) reg.Register { return asm.Load(asm.Param(name), asm.GP64()) }

// scalar returns where a floating-point argument lies.
func scalar(name string) op.Mem {
	b, err := asm.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return b.Addr
}

func at(base reg.Register, offset int) op.Mem { return op.Mem{Base: base, Disp: offset} }

func indexed(base, index reg.Register, offset int) op.Mem {
	return op.Mem{Base: base, Index: index, Scale: 1, Disp: offset}
}

func clone(r reg.Register) reg.Register {
	c := asm.GP64()
	asm.MOVQ(r, c)
	return c
}

func advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		asm.ADDQ(op.I32(bytes), p)
	}
}

// loop emits: for ; n >= step; n -= step { body }.
func loop(label string, n reg.Register, step int, body func()) {
	asm.SUBQ(op.U8(step), n)
	asm.JL(op.LabelRef(label + "_done"))
	asm.Label(label)
	body()
	asm.SUBQ(op.U8(step), n)
	asm.JGE(op.LabelRef(label))
	asm.Label(label + "_done")
	asm.ADDQ(op.U8(step), n)
}

// fourRows returns the addresses of four rows that lie stride apart.
func fourRows(stride reg.Register) func(base reg.Register, row int) op.Mem {
	triple := asm.GP64()
	asm.LEAQ(op.Mem{Base: stride, Index: stride, Scale: 2}, triple)
	return func(base reg.Register, row int) op.Mem {
		return [...]op.Mem{
			at(base, 0), indexed(base, stride, 0), {Base: base, Index: stride, Scale: 2}, indexed(base, triple, 0),
		}[row]
	}
}
