package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// stream walks n numbers of x and y: four vectors at a time, then one, then
// what is left, under mask K1 or one number at a time.
func (s isa) stream(x, y, n reg.Register, whole func(j int), masked, single func()) {
	for _, count := range []int{4, 1} {
		loop(fmt.Sprint("by", count), n, count*s.lanes, func() {
			for j := range count {
				whole(j)
			}
			advance(count*s.size(), x, y)
		})
	}
	if s.lanes == 4 {
		loop("rest", n, 1, func() {
			single()
			advance(8, x, y)
		})
		return
	}
	mask := asm.GP64()
	asm.XORQ(mask, mask)
	asm.BTSQ(n, mask)
	asm.DECQ(mask)
	asm.JZ(op.LabelRef("done"))
	asm.KMOVW(mask.As32(), reg.K1)
	masked()
	asm.Label("done")
}

func (s isa) dot() {
	s.begin("dot", "func(x, y *float64, n int) float64")
	x, y, n := arg("x"), arg("y"), arg("n")
	s.zero(0, 5)
	s.stream(x, y, n, func(j int) {
		asm.VMOVUPD(at(x, j*s.size()), s.v(5))
		asm.VFMADD231PD(at(y, j*s.size()), s.v(5), s.v(j))
	}, func() {
		asm.VMOVUPD_Z(at(x, 0), reg.K1, s.v(5))
		asm.VFMADD231PD(at(y, 0), s.v(5), reg.K1, s.v(3))
	}, func() {
		asm.VMOVSD(at(x, 0), xmm(5))
		asm.VFMADD231SD(at(y, 0), xmm(5), xmm(4))
	})
	asm.VADDPD(s.v(1), s.v(0), s.v(0))
	asm.VADDPD(s.v(3), s.v(2), s.v(2))
	asm.VADDPD(s.v(2), s.v(0), s.v(0))
	s.sum(0, 5, asm.VADDPD)
	if s.lanes == 4 {
		asm.VADDSD(xmm(4), xmm(0), xmm(0))
	}
	asm.VZEROUPPER()
	asm.Store(xmm(0), asm.ReturnIndex(0))
	asm.RET()
}

func (s isa) axpy() {
	s.begin("axpy", "func(y, x *float64, n int, alpha float64)")
	x, y, n := arg("x"), arg("y"), arg("n")
	asm.VBROADCASTSD(scalar("alpha"), s.v(0))
	s.stream(x, y, n, func(j int) {
		asm.VMOVUPD(at(y, j*s.size()), s.v(1))
		asm.VFMADD231PD(at(x, j*s.size()), s.v(0), s.v(1))
		asm.VMOVUPD(s.v(1), at(y, j*s.size()))
	}, func() {
		asm.VMOVUPD_Z(at(y, 0), reg.K1, s.v(1))
		asm.VFMADD231PD(at(x, 0), s.v(0), reg.K1, s.v(1))
		asm.VMOVUPD(s.v(1), reg.K1, at(y, 0))
	}, func() {
		asm.VMOVSD(at(y, 0), xmm(1))
		asm.VFMADD231SD(at(x, 0), xmm(0), xmm(1))
		asm.VMOVSD(xmm(1), at(y, 0))
	})
	end()
}

// tile keeps rows × vectors sums in registers and adds an outer product to them
// at each step.
func (s isa) tile(rows, vectors int) {
	s.begin(fmt.Sprintf("tile%dx%d", rows, vectors*s.lanes),
		"func(k int, a *float64, aRow, aStep int, b *float64, bStep int, c *float64, cRow int, alpha float64)")
	k, aRow, aStep := arg("k"), arg("aRow"), arg("aStep")
	b, bStep, c, cRow := arg("b"), arg("bStep"), arg("c"), arg("cRow")
	a, row := []reg.Register{arg("a")}, fourRows(aRow)
	if rows == 8 {
		a = append(a, asm.GP64())
		asm.LEAQ(op.Mem{Base: a[0], Index: aRow, Scale: 4}, a[1])
	}
	sums := rows * vectors
	factor := s.v(sums + vectors)
	s.zero(0, sums)
	ahead := clone(c)
	for range rows {
		for offset := 0; offset < vectors*s.size(); offset += 64 {
			asm.PREFETCHT0(at(ahead, offset))
		}
		asm.ADDQ(cRow, ahead)
	}
	loop("step", k, 1, func() {
		for j := range vectors {
			asm.VMOVUPD(at(b, j*s.size()), s.v(sums+j))
		}
		for i := range rows {
			asm.VBROADCASTSD(row(a[i/4], i%4), factor)
			for j := range vectors {
				asm.VFMADD231PD(s.v(sums+j), factor, s.v(i*vectors+j))
			}
		}
		for _, p := range a {
			asm.ADDQ(aStep, p)
		}
		asm.ADDQ(bStep, b)
	})
	asm.VBROADCASTSD(scalar("alpha"), factor)
	for i := range rows {
		for j := range vectors {
			asm.VFMADD213PD(at(c, j*s.size()), factor, s.v(i*vectors+j))
			asm.VMOVUPD(s.v(i*vectors+j), at(c, j*s.size()))
		}
		asm.ADDQ(cRow, c)
	}
	end()
}

// counts intersects four bit sets with four others. It leaves out the words
// that do not fill a vector.
func (s isa) counts() {
	s.begin("counts", "func(n int, a *uint64, aRow int, b *uint64, bRow int, out *[16]uint64)")
	rowOfA, rowOfB := fourRows(arg("aRow")), fourRows(arg("bRow"))
	n, a, b, out := arg("n"), arg("a"), arg("b"), arg("out")
	const sums, others = 2, 18
	x, both := s.v(0), s.v(1)
	s.zero(sums, 16)
	loop("step", n, s.lanes, func() {
		for j := range 4 {
			asm.VMOVUPD(rowOfB(b, j), s.v(others+j))
		}
		for i := range 4 {
			asm.VMOVUPD(rowOfA(a, i), x)
			for j := range 4 {
				asm.VPANDQ(s.v(others+j), x, both)
				asm.VPOPCNTQ(both, both)
				asm.VPADDQ(both, s.v(sums+4*i+j), s.v(sums+4*i+j))
			}
		}
		advance(s.size(), a, b)
	})
	for r := range 16 {
		asm.VMOVAPD(s.v(sums+r), x)
		s.sum(0, 1, asm.VPADDQ)
		asm.VMOVSD(xmm(0), at(out, 8*r))
	}
	end()
}

// countsByTable is counts for processors that cannot count the bits of a vector.
// It looks up those of each half of a byte.
func (s isa) countsByTable() {
	s.begin("counts", "func(n int, a *uint64, aRow int, b *uint64, bRow int, out *[16]uint64)")
	constants := asm.GLOBL("nibbles", asm.RODATA|asm.NOPTR)
	for i, value := range []uint64{0x0302020102010100, 0x0403030203020201, 0x0f0f0f0f0f0f0f0f} {
		asm.DATA(8*i, op.U64(value))
	}
	table, mask, zero, low, high, x, y := s.v(4), s.v(5), s.v(6), s.v(7), s.v(8), s.v(9), s.v(10)
	asm.VBROADCASTI128(constants, table)
	asm.VPBROADCASTQ(constants.Offset(16), mask)
	s.zero(6, 1)
	row, aRow, rowOfB, out, rows := arg("a"), arg("aRow"), fourRows(arg("bRow")), arg("out"), asm.GP64()
	asm.MOVQ(op.U32(4), rows)
	loop("row", rows, 1, func() {
		n, a, b := arg("n"), clone(row), arg("b")
		s.zero(0, 4)
		loop("step", n, s.lanes, func() {
			asm.VMOVDQU(at(a, 0), low)
			asm.VPSRLQ(op.U8(4), low, high)
			asm.VPAND(mask, low, low)
			asm.VPAND(mask, high, high)
			for j := range 4 {
				asm.VMOVDQU(rowOfB(b, j), x)
				asm.VPSRLQ(op.U8(4), x, y)
				asm.VPAND(low, x, x)
				asm.VPAND(high, y, y)
				asm.VPSHUFB(x, table, x)
				asm.VPSHUFB(y, table, y)
				asm.VPADDB(y, x, x)
				asm.VPSADBW(zero, x, x)
				asm.VPADDQ(x, s.v(j), s.v(j))
			}
			advance(s.size(), a, b)
		})
		for j := range 4 {
			s.sum(j, 9, asm.VPADDQ)
			asm.VMOVSD(xmm(j), at(out, 8*j))
		}
		asm.ADDQ(aRow, row)
		advance(32, out)
	})
	end()
}

// spread centres and scales a row, and cuts it into pieces that lie apart.
func (s isa) spread() {
	s.begin("spread", "func(dst, src, mean, scale *float64, pieces, width, step int)")
	dst, src, mean, scale := arg("dst"), arg("src"), arg("mean"), arg("scale")
	pieces, width, step, j := arg("pieces"), arg("width"), arg("step"), asm.GP64()
	loop("piece", pieces, 1, func() {
		asm.XORQ(j, j)
		asm.Label("vector")
		asm.VMOVUPD(indexed(src, j, 0), s.v(0))
		asm.VSUBPD(indexed(mean, j, 0), s.v(0), s.v(0))
		asm.VMULPD(indexed(scale, j, 0), s.v(0), s.v(0))
		asm.VMOVUPD(s.v(0), indexed(dst, j, 0))
		advance(s.size(), j)
		asm.CMPQ(j, width)
		asm.JL(op.LabelRef("vector"))
		for _, p := range []reg.Register{src, mean, scale} {
			asm.ADDQ(width, p)
		}
		asm.ADDQ(step, dst)
	})
	end()
}

// interleave centres and scales four rows, and transposes them in squares of 4 × 4.
func (s isa) interleave() {
	s.begin("interleave", "func(dst *float64, step int, src *float64, srcRow int, mean, scale *float64, n int)")
	step := arg("step")
	to, from := fourRows(step), fourRows(arg("srcRow"))
	dst, src, mean, scale := arg("dst"), arg("src"), arg("mean"), arg("scale")
	loop("square", arg("n"), 4, func() {
		for i := range 4 {
			asm.VMOVUPD(from(src, i), s.v(i))
			asm.VSUBPD(at(mean, 0), s.v(i), s.v(i))
			asm.VMULPD(at(scale, 0), s.v(i), s.v(i))
		}
		for i := 0; i < 4; i += 2 {
			asm.VUNPCKLPD(s.v(i+1), s.v(i), s.v(4+i))
			asm.VUNPCKHPD(s.v(i+1), s.v(i), s.v(5+i))
		}
		const lowHalves, highHalves = 0x20, 0x31
		for j, halves := range []op.U8{lowHalves, lowHalves, highHalves, highHalves} {
			asm.VPERM2F128(halves, s.v(6+j%2), s.v(4+j%2), s.v(j))
			asm.VMOVUPD(s.v(j), to(dst, j))
		}
		advance(s.size(), src, mean, scale)
		asm.LEAQ(op.Mem{Base: dst, Index: step, Scale: 4}, dst)
	})
	end()
}

// prefetch asks for the cache lines of n numbers, to the second-level cache.
func prefetch() {
	isa{}.begin("prefetch", "func(x *float64, n int)")
	x, n := arg("x"), arg("n")
	loop("line", n, 8, func() {
		asm.PREFETCHT1(at(x, 0))
		advance(64, x)
	})
	asm.PREFETCHT1(at(x, 0))
	asm.RET()
}

// lookUp adds up the rows of a table that the sixteen nibbles of a word choose.
func (s isa) lookUp() {
	s.begin("lookUp", "func(sums *float64, n int, words *uint64, step int, table *float64)")
	sums, n, words, step, table := arg("sums"), arg("n"), arg("words"), arg("step"), arg("table")
	word, offset, vectors := asm.GP64(), asm.GP64(), 16/s.lanes
	loop("word", n, 1, func() {
		asm.MOVQ(at(words, 0), word)
		asm.ROLQ(op.U8(7), word) // a row has 2⁷ bytes
		for j := range vectors {
			asm.VMOVUPD(at(sums, j*s.size()), s.v(j))
		}
		for nibble := range 16 {
			asm.MOVQ(word, offset)
			asm.ANDQ(op.U32(15<<7), offset)
			asm.RORQ(op.U8(4), word)
			for j := range vectors {
				asm.VADDPD(indexed(table, offset, nibble<<11+j*s.size()), s.v(j), s.v(j))
			}
		}
		for j := range vectors {
			asm.VMOVUPD(s.v(j), at(sums, j*s.size()))
		}
		asm.ADDQ(step, words)
		advance(128, sums)
	})
	end()
}
