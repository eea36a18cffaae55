package main

import (
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// outerProducts keeps a sparse vector's product with src in registers, between a
// pass that gathers it and a pass that scatters it.
func (s isa) outerProducts() {
	const (
		panelWidth = 8
		rowShift   = 6 // a row of the panel has 1<<rowShift bytes
	)
	s.begin("outerProducts", "func(dst, src *float64, start *int, n int, index *int32, weight *float64)")
	dst, src, start, n := arg("dst"), arg("src"), arg("start"), arg("n")
	index, weight := arg("index"), arg("weight")
	vectors, factor, scratch := panelWidth/s.lanes, s.v(4), s.v(5)
	eachEntry := func(label string, body func(row reg.Register, j int)) {
		entry, row := asm.GP64(), asm.GP64()
		asm.MOVQ(at(start, 0), entry)
		asm.Label(label)
		asm.MOVLQSX(op.Mem{Base: index, Index: entry, Scale: 4}, row)
		asm.SHLQ(op.U8(rowShift), row)
		asm.VBROADCASTSD(op.Mem{Base: weight, Index: entry, Scale: 8}, factor)
		for j := range vectors {
			body(row, j)
		}
		asm.INCQ(entry)
		asm.CMPQ(entry, at(start, 8))
		asm.JL(op.LabelRef(label))
	}
	loop("vector", n, 1, func() {
		s.zero(0, vectors)
		eachEntry("gather", func(row reg.Register, j int) {
			asm.VFMADD231PD(indexed(src, row, j*s.size()), factor, s.v(j))
		})
		eachEntry("scatter", func(row reg.Register, j int) {
			asm.VMOVUPD(indexed(dst, row, j*s.size()), scratch)
			asm.VFMADD231PD(s.v(j), factor, scratch)
			asm.VMOVUPD(scratch, indexed(dst, row, j*s.size()))
		})
		advance(8, start)
	})
	end()
}
