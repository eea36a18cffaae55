package main

import (
	"math"

	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rotate carries one row of a strip in registers from each rotation to the next.
func (s isa) rotate() {
	s.begin("rotate", "func(z, turns *float64, n int)")
	z, turns, n := arg("z"), arg("turns"), arg("n") // the last row and the last rotation
	vectors := 16 / s.lanes
	c, sn, x, t := s.v(4), s.v(5), s.v(6), s.v(7)
	for j := range vectors {
		asm.VMOVUPD(at(z, j*s.size()), s.v(j))
	}
	loop("turn", n, 1, func() {
		asm.VBROADCASTSD(at(turns, 0), c)
		asm.VBROADCASTSD(at(turns, 8), sn)
		for j := range vectors {
			asm.VMOVUPD(at(z, j*s.size()-128), x)
			asm.VMULPD(x, sn, t)
			asm.VFMADD231PD(s.v(j), c, t)
			asm.VMOVUPD(t, at(z, j*s.size()))
			asm.VMULPD(x, c, x)
			asm.VFNMADD213PD(x, sn, s.v(j))
		}
		advance(-128, z)
		advance(-16, turns)
	})
	for j := range vectors {
		asm.VMOVUPD(s.v(j), at(z, j*s.size()))
	}
	end()
}

// reduce passes once over rows of a packed matrix whose entries have one part
// (real) or two (complex).
func (s isa) reduce(parts int) {
	s.begin([]string{1: "reduceReal", 2: "reduceComplex"}[parts], "func(a, v, w, u, p, q *float64, from, to int)")
	a, v, w, u, p, q, i, to := arg("a"), arg("v"), arg("w"), arg("u"), arg("p"), arg("q"), arg("from"), arg("to")
	// Each value takes a register for each part.
	const vi, wi, ui, sum, entry, x, y = 0, 2, 4, 6, 8, 10, 12
	load := func(r int, from op.Mem) {
		for part := range parts {
			asm.VMOVUPD(from.Offset(64*part), s.v(r+part))
		}
	}
	store := func(r int, to op.Mem) {
		for part := range parts {
			asm.VMOVUPD(s.v(r+part), to.Offset(64*part))
		}
	}
	// product adds to dst the four real products that make up f·g, by the given instructions.
	product := func(dst, f, g int, rr, ii, ir, ri func(...op.Op)) {
		rr(s.v(f), s.v(g), s.v(dst))
		if parts == 2 {
			ir(s.v(f+1), s.v(g), s.v(dst+1))
			ii(s.v(f+1), s.v(g+1), s.v(dst))
			ri(s.v(f), s.v(g+1), s.v(dst+1))
		}
	}
	plus, minus := asm.VFMADD231PD, asm.VFNMADD231PD
	j, diagonal, own := asm.GP64(), asm.GP64(), asm.GP64()
	// A second row has its own start and sum, and its other registers are 16 higher.
	starts, sums := []reg.Register{a, asm.GP64()}, []int{sum, 14}
	block := func(rows int, offDiagonal bool) {
		for offset := 0; offset < 64; offset += s.size() {
			load(x, indexed(w, j, offset))
			load(y, indexed(v, j, offset))
			for r := range rows {
				load(entry+16*r, indexed(starts[r], j, offset))
				product(entry+16*r, vi+16*r, x, minus, minus, plus, minus)
				product(entry+16*r, wi+16*r, y, minus, minus, plus, minus)
				store(entry+16*r, indexed(starts[r], j, offset))
			}
			load(y, indexed(p, j, offset))
			if offDiagonal {
				load(x, indexed(u, j, offset))
			}
			for r := range rows {
				product(y, ui+16*r, entry+16*r, plus, minus, plus, plus)
				if offDiagonal {
					product(sums[r], entry+16*r, x, plus, plus, minus, plus)
				}
			}
			store(y, indexed(p, j, offset))
		}
		advance(64*parts, j)
	}
	pass := func(name string, rows int) {
		for r := range rows {
			for part := range parts {
				asm.VBROADCASTSD(indexed(v, own, 64*part+8*r), s.v(vi+16*r+part))
				asm.VBROADCASTSD(indexed(w, own, 64*part+8*r), s.v(wi+16*r+part))
				asm.VBROADCASTSD(indexed(u, own, 64*part+8*r), s.v(ui+16*r+part))
			}
			s.zero(sums[r], parts)
		}
		asm.XORQ(j, j)
		asm.TESTQ(diagonal, diagonal)
		asm.JZ(op.LabelRef(name + "Diagonal"))
		asm.Label(name + "Left")
		block(rows, true)
		asm.CMPQ(j, diagonal)
		asm.JL(op.LabelRef(name + "Left"))
		asm.Label(name + "Diagonal")
		block(rows, false)
		for part := range parts {
			if rows == 1 {
				s.sum(sum+part, x, asm.VADDPD)
				asm.VMOVSD(xmm(sum+part), indexed(q, own, 64*part))
				continue
			}
			asm.VUNPCKLPD(s.v(sums[1]+part), s.v(sum+part), s.v(x))
			asm.VUNPCKHPD(s.v(sums[1]+part), s.v(sum+part), s.v(y))
			asm.VADDPD(s.v(x), s.v(y), s.v(sum+part))
		}
		if rows == 2 { // all sums are folded at once, real parts into the lower half
			asm.VSHUFF64X2(op.U8(0x88), s.v(sum+parts-1), s.v(sum), s.v(x))
			asm.VSHUFF64X2(op.U8(0xdd), s.v(sum+parts-1), s.v(sum), s.v(y))
			asm.VADDPD(s.v(x), s.v(y), s.v(x))
			asm.VSHUFF64X2(op.U8(0xb1), s.v(x), s.v(x), s.v(y))
			asm.VADDPD(s.v(x), s.v(y), s.v(x))
			asm.VMOVUPD(xmm(x), indexed(q, own, 0))
			if parts == 2 {
				asm.VEXTRACTF64X2(op.U8(2), s.v(x), indexed(q, own, 64))
			}
		}
		for range rows {
			asm.ADDQ(j, a)
			asm.INCQ(i)
		}
		asm.CMPQ(i, to)
		asm.JL(op.LabelRef("row"))
	}
	asm.Label("row")
	asm.MOVQ(i, diagonal)
	asm.SHRQ(op.U8(3), diagonal)
	asm.SHLQ(op.U8(5+parts), diagonal)
	asm.MOVQ(i, own)
	asm.ANDQ(op.U8(7), own)
	asm.LEAQ(op.Mem{Base: diagonal, Index: own, Scale: 8}, own)
	if s.lanes == 8 {
		asm.Comment("An even row and the next are equally long, and share their loads.")
		asm.TESTQ(op.U32(1), i)
		asm.JNZ(op.LabelRef("single"))
		asm.LEAQ(at(i, 1), j)
		asm.CMPQ(j, to)
		asm.JGE(op.LabelRef("single"))
		asm.LEAQ(indexed(a, diagonal, 64*parts), starts[1])
		pass("pair", 2)
		end()
		asm.Label("single")
	}
	pass("one", 1)
	end()
}

// bisect follows three vectors of eigenvalues at once. It moves them by first, and
// then by half as much each time, and leaves the last determinants in minors.
func (s isa) bisect() {
	s.begin("bisect",
		"func(t *float64, blocks int, rank *int64, out, minors *float64, powers *uint64, first float64, halvings int)")
	const x, p, q, count = 0, 3, 6, 9
	d, e, tmp, width := s.v(12), s.v(13), s.v(14), s.v(15)
	constant := func(bits uint64, dst reg.VecPhysical) {
		r := asm.GP64()
		asm.MOVQ(op.U64(bits), r)
		asm.VMOVQ(r, xmm(int(dst.PhysicalIndex())))
		asm.VBROADCASTSD(xmm(int(dst.PhysicalIndex())), dst)
	}
	rank, out, minors, powers, halvings := arg("rank"), arg("out"), arg("minors"), arg("powers"), arg("halvings")
	for j := range 3 {
		asm.VMOVUPD(at(out, j*s.size()), s.v(x+j))
	}
	asm.VBROADCASTSD(scalar("first"), width)
	loop("halve", halvings, 1, func() {
		t, blocks := arg("t"), arg("blocks")
		s.zero(q, 3)
		for j := range 3 {
			constant(math.Float64bits(1), s.v(p+j))
			asm.VMOVUPD(s.v(q), at(powers, j*s.size()))
			asm.VMOVUPD(at(rank, j*s.size()), s.v(count+j))
		}
		loop("block", blocks, 1, func() {
			for step := range 8 {
				asm.VBROADCASTSD(at(t, 16*step), d)
				asm.VBROADCASTSD(at(t, 16*step+8), e)
				for j := range 3 {
					last, next := s.v([]int{p, q}[step%2]+j), s.v([]int{q, p}[step%2]+j)
					asm.VSUBPD(s.v(x+j), d, tmp)
					asm.VMULPD(e, next, next)
					asm.VFMSUB231PD(tmp, last, next)
					asm.VXORPD(last, next, tmp)
					asm.VPSRLQ(op.U8(63), tmp, tmp)
					asm.VPADDQ(tmp, s.v(count+j), s.v(count+j))
				}
			}
			asm.Comment("Divide both minors by the power of two in the larger.")
			constant(0x7ff<<52, d)
			for j := range 3 {
				asm.VANDPD(d, s.v(p+j), tmp)
				asm.VANDPD(d, s.v(q+j), e)
				asm.VMAXPD(e, tmp, tmp)
				asm.VXORPD(d, tmp, tmp)
				asm.VMULPD(tmp, s.v(p+j), s.v(p+j))
				asm.VMULPD(tmp, s.v(q+j), s.v(q+j))
				asm.VPADDQ(at(powers, j*s.size()), tmp, tmp)
				asm.VMOVUPD(tmp, at(powers, j*s.size()))
			}
			advance(128, t)
		})
		asm.Comment("Move up where the count is still negative, and down elsewhere.")
		constant(1<<63, d)
		for j := range 3 {
			asm.VANDPD(d, s.v(count+j), tmp)
			asm.VXORPD(width, tmp, tmp)
			asm.VSUBPD(tmp, s.v(x+j), s.v(x+j))
		}
		constant(math.Float64bits(0.5), d)
		asm.VMULPD(d, width, width)
	})
	for j := range 3 {
		asm.VMOVUPD(s.v(x+j), at(out, j*s.size()))
		asm.VMOVUPD(s.v(p+j), at(minors, j*s.size()))
	}
	end()
}

// gather multiplies a sparse complex matrix by eight vectors.
func (s isa) gather() {
	s.begin("gather",
		"func(y, x *float64, rows *int32, n int, columns *int32, values *complex128, alpha, beta, gamma float64)")
	y, x, rows, n, columns, values := arg("y"), arg("x"), arg("rows"), arg("n"), arg("columns"), arg("values")
	halves := 8 / s.lanes
	re, im, xr, xi, alpha, beta, gamma := s.v(8), s.v(9), s.v(10), s.v(11), s.v(12), s.v(13), s.v(14)
	for i, name := range []string{"alpha", "beta", "gamma"} {
		asm.VBROADCASTSD(scalar(name), s.v(12+i))
	}
	offset, count := asm.GP64(), asm.GP64()
	// entry adds the product of the entry that lies so many ahead to the sums from register first on.
	entry := func(ahead, first int) {
		asm.MOVLQSX(at(columns, 4*ahead), offset)
		asm.SHLQ(op.U8(7), offset)
		asm.VBROADCASTSD(at(values, 16*ahead), re)
		asm.VBROADCASTSD(at(values, 16*ahead+8), im)
		for h := range halves {
			asm.VMOVUPD(indexed(x, offset, h*s.size()), xr)
			asm.VMOVUPD(indexed(x, offset, h*s.size()+64), xi)
			asm.VFMADD231PD(xr, re, s.v(first+4*h))
			asm.VFNMADD231PD(xi, im, s.v(first+4*h+1))
			asm.VFMADD231PD(xi, re, s.v(first+4*h+2))
			asm.VFMADD231PD(xr, im, s.v(first+4*h+3))
		}
	}
	// The processor alone does not fetch a large matrix from memory in time.
	const longRow, lookAhead = 8, 256 // in entries
	prefetch := func() {
		asm.PREFETCHT0(at(values, 16*lookAhead))
		asm.PREFETCHT0(at(columns, 4*lookAhead))
	}
	loop("row", n, 1, func() {
		s.zero(0, 4*halves)
		asm.MOVLQSX(at(rows, 4), count)
		asm.CMPQ(count, op.U8(longRow))
		asm.JL(op.LabelRef("short"))
		asm.Comment("A long row fills eight sums, so that no addition waits for the one before.")
		second := 4 * (2 - halves) // with half-length vectors, one entry fills eight already
		s.zero(4, second)
		loop("four", count, 4, func() {
			prefetch()
			for ahead := range 4 {
				entry(ahead, ahead%2*second)
			}
			advance(4*4, columns)
			advance(4*16, values)
		})
		for i := range second {
			asm.VADDPD(s.v(4+i), s.v(i), s.v(i))
		}
		asm.Label("short")
		loop("entry", count, 1, func() {
			entry(0, 0)
			advance(4, columns)
			advance(16, values)
		})
		asm.MOVLQSX(at(rows, 0), offset)
		asm.SHLQ(op.U8(7), offset)
		for h := range halves {
			for part := range 2 {
				sum, where := s.v(4*h+2*part), h*s.size()+64*part
				asm.VADDPD(s.v(4*h+2*part+1), sum, sum)
				asm.VMULPD(indexed(y, offset, where), gamma, xr)
				asm.VFMADD231PD(indexed(x, offset, where), beta, xr)
				asm.VFMADD231PD(sum, alpha, xr)
				asm.VMOVUPD(xr, indexed(y, offset, where))
			}
		}
		advance(8, rows)
	})
	end()
}
