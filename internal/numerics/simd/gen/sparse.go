package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sparseKernel goes through sparse vectors, whose entries choose rows of panels.
type sparseKernel struct {
	isa
	dst, src, start, n, index, weight reg.Register
}

const panelWidth = 8

func (s isa) sparseKernel(name string) sparseKernel {
	s.begin(name, "func(dst, src *float64, start *int, n int, index *int32, weight *float64)")
	return sparseKernel{s, arg("dst"), arg("src"), arg("start"), arg("n"), arg("index"), arg("weight")}
}

// vectors returns the number of registers that hold a row of a panel.
func (k sparseKernel) vectors() int { return panelWidth / k.lanes }

// eachEntry emits body for each entry of the current vector, with the offset of its row
// and its weight in every lane. The entries go in groups, and turn is the place in a group.
func (k sparseKernel) eachEntry(label string, body func(turn int, row, factor reg.Register)) {
	const rowShift = 6 // a row of a panel has 1<<rowShift bytes
	entry, left, row, factor := asm.GP64(), asm.GP64(), asm.GP64(), k.v(14)
	asm.MOVQ(at(k.start, 0), entry)
	asm.MOVQ(at(k.start, 8), left)
	asm.SUBQ(entry, left)
	for _, group := range []int{turns, 1} {
		loop(fmt.Sprint(label, group), left, group, func() {
			for turn := range group {
				asm.MOVLQSX(op.Mem{Base: k.index, Index: entry, Scale: 4, Disp: 4 * turn}, row)
				asm.SHLQ(op.U8(rowShift), row)
				asm.VBROADCASTSD(op.Mem{Base: k.weight, Index: entry, Scale: 8, Disp: 8 * turn}, factor)
				body(turn, row, factor)
			}
			advance(group, entry)
		})
	}
}

// turns is the number of sums that grow side by side, since an addition takes four cycles.
const turns = 4

// product leaves the current vector's product with src in the first registers.
func (k sparseKernel) product() {
	k.zero(0, turns*k.vectors())
	k.eachEntry("gather", func(turn int, row, factor reg.Register) {
		for j := range k.vectors() {
			asm.VFMADD231PD(indexed(k.src, row, j*k.size()), factor, k.v(turn*k.vectors()+j))
		}
	})
	for half := turns * k.vectors() / 2; half >= k.vectors(); half /= 2 {
		for j := range half {
			asm.VADDPD(k.v(half+j), k.v(j), k.v(j))
		}
	}
}

// innerProducts stores each sparse vector's product with src.
func (s isa) innerProducts() {
	k := s.sparseKernel("innerProducts")
	loop("vector", k.n, 1, func() {
		k.product()
		for j := range k.vectors() {
			asm.VMOVUPD(k.v(j), at(k.dst, j*k.size()))
		}
		advance(8*panelWidth, k.dst)
		advance(8, k.start)
	})
	end()
}

// outerProducts keeps a sparse vector's product with src in registers, between a
// pass that gathers it and a pass that scatters it.
func (s isa) outerProducts() {
	k, scratch := s.sparseKernel("outerProducts"), s.v(13)
	loop("vector", k.n, 1, func() {
		k.product()
		k.eachEntry("scatter", func(_ int, row, factor reg.Register) {
			for j := range k.vectors() {
				asm.VMOVUPD(indexed(k.dst, row, j*k.size()), scratch)
				asm.VFMADD231PD(k.v(j), factor, scratch)
				asm.VMOVUPD(scratch, indexed(k.dst, row, j*k.size()))
			}
		})
		advance(8, k.start)
	})
	end()
}
