package spv2nir

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// Data is a block of device memory that holds variables.
type Data struct {
	Size   int64
	Align  int
	Vars   []DataVar
	Relocs []Reloc

	pointerBits int
}

// A DataVar is one variable of a [Data] block.
type DataVar struct {
	Name         string
	Offset, Size int64
	ReadOnly     bool
	// Init is its first content, after which come zeros. It must not be changed.
	Init []byte
}

// A Reloc is a pointer in the first content of a [Data] block.
type Reloc struct {
	Offset int64 // of the pointer
	Target int64 // the offset in the same block that it points to, unless Symbol is set
	// Generic says that it is a generic pointer.
	Generic bool
	// Symbol names the function, or the variable outside the block, that it points to.
	// Target then counts from there.
	Symbol string
}

// Fill writes the block's first content to memory, which has at least Size bytes, for a device that
// sees it at address. It suits flat addresses, where a generic pointer to global memory has the
// same bits as a global one. It refuses a [Reloc] with a Symbol.
func (d *Data) Fill(memory []byte, address uint64) error {
	if int64(len(memory)) < d.Size {
		return fmt.Errorf("%w: the data block needs %d bytes, and was given %d", nir.ErrInvalid, d.Size, len(memory))
	}
	clear(memory[:d.Size])
	for _, v := range d.Vars {
		copy(memory[v.Offset:], v.Init)
	}
	for _, r := range d.Relocs {
		if r.Symbol != "" {
			return fmt.Errorf("%w: the data block holds the address of %q", nir.ErrUnsupported, r.Symbol)
		}
		var pointer [8]byte
		binary.LittleEndian.PutUint64(pointer[:], address+uint64(r.Target))
		copy(memory[r.Offset:], pointer[:d.pointerBits/8])
	}
	return nil
}

// isData reports whether v is a program-scope variable that its shader defines.
func isData(v *nir.Variable) bool {
	return v.Mode&(nir.ModeGlobal|nir.ModeConstant) != 0 && v.Linkage != nir.Import
}

// layOutData places the program-scope variables of s in the order of their module, whether or not
// a kernel uses them. A shader that has been through this before keeps its layout: one with a
// placed variable, or of which the caller says so.
func layOutData(s *nir.Shader, placed bool) (Data, error) {
	var vars []*nir.Variable
	for _, v := range s.Vars {
		if isData(v) {
			vars = append(vars, v)
			placed = placed || v.Placed
		}
	}
	room := int64(math.MaxUint32)
	if s.PointerBits == 64 {
		room = 1 << 60
	}
	var end int64
	for _, v := range vars {
		if !placed {
			v.Offset = numeric.AlignUp(end, v.Alignment())
			v.Placed = true
		}
		end = v.Offset + v.Type.Size()
		if end > room {
			return Data{}, fmt.Errorf("%w: program-scope variables do not fit %d-bit addresses", nir.ErrLimit, s.PointerBits)
		}
	}
	return dataOf(vars, s.PointerBits), nil
}

// dataOf describes the block in which those of vars lie that are placed.
func dataOf(vars []*nir.Variable, pointerBits int) Data {
	d := Data{Align: 1, pointerBits: pointerBits}
	for _, v := range vars {
		if !v.Placed {
			continue
		}
		described := DataVar{Name: v.Name, Offset: v.Offset, Size: v.Type.Size(), ReadOnly: v.Mode == nir.ModeConstant}
		if v.Init != nil {
			described.Init = v.Init.Bytes
			for _, r := range v.Init.Relocs {
				d.Relocs = append(d.Relocs, relocOf(v, r))
			}
		}
		d.Vars = append(d.Vars, described)
		d.Size, d.Align = max(d.Size, v.Offset+described.Size), max(d.Align, v.Alignment())
	}
	return d
}

func relocOf(holder *nir.Variable, r nir.Reloc) Reloc {
	reloc := Reloc{Offset: holder.Offset + r.Offset, Target: r.Addend, Generic: r.Generic}
	switch {
	case r.Func != nil:
		reloc.Symbol = orUnnamed(r.Func.Name)
	case isData(r.Var) && r.Var.Placed:
		reloc.Target += r.Var.Offset
	default:
		reloc.Symbol = orUnnamed(r.Var.Name)
	}
	return reloc
}

func orUnnamed(name string) string {
	if name == "" {
		return "(unnamed)"
	}
	return name
}
