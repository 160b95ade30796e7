package info

import (
	"fmt"
	"strings"

	"github.com/spv2nir/spv2nir/nir/pass"
)

// A contractOp is an op that can reach the back end, with each of its sizes.
type contractOp struct {
	Op    string             `json:"op"`
	Sizes list[contractSize] `json:"sizes"`
}

type contractSize struct {
	SrcBits  int `json:"src_bits,omitempty"`
	Bits     int `json:"bits"`
	MaxLanes int `json:"max_lanes"`
}

func contractOps(contract *pass.Contract) (ops []contractOp) {
	for _, in := range contract.Instructions() {
		if len(ops) == 0 || ops[len(ops)-1].Op != in.Op.String() {
			ops = append(ops, contractOp{Op: in.Op.String()})
		}
		last := &ops[len(ops)-1]
		if in.Bits != 0 {
			last.Sizes = append(last.Sizes, contractSize{in.SrcBits, in.Bits, in.MaxLanes})
		}
	}
	return ops
}

// String gives "32", or "32x4" for up to four lanes, or "64>32" if the first source has another size.
func (s contractSize) String() string {
	text := number(s.Bits)
	if s.SrcBits != 0 && s.SrcBits != s.Bits {
		text = fmt.Sprintf("%d>%d", s.SrcBits, s.Bits)
	}
	if s.MaxLanes > 1 {
		text += "x" + number(s.MaxLanes)
	}
	return text
}

func (c contractOp) write(p page) {
	sizes := make([]string, len(c.Sizes))
	for i, size := range c.Sizes {
		sizes[i] = size.String()
	}
	const longestUsualName = 32
	p.row(strings.TrimSpace(fmt.Sprintf("%-*s  %s", longestUsualName, c.Op, strings.Join(sizes, " "))))
}
