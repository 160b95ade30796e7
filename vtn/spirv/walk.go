package spirv

import "github.com/spv2nir/spv2nir/internal/grammar"

// An Enumerant is one value or bit of an enumeration.
type Enumerant struct {
	Kind  string // the name of the enumeration, like "StorageClass"
	Value uint32
}

// Uses returns the ids that an instruction refers to, its result type among them, and the
// enumerants among its operands, with a mask as each of its bits. The targets of an OpSwitch are
// left out, as only the type of its selector tells them from its literals.
func (in Inst) Uses() (ids []ID, enumerants []Enumerant) {
	entry := grammar.Core.Find(uint32(in.Op()))
	if entry == nil {
		return nil, nil
	}
	visit := func(kind grammar.Kind, words []uint32) {
		switch info := kind.Info(); {
		case kind == grammar.KindIdResult:
		case info.Category == grammar.ID:
			ids = append(ids, ID(words[0]))
		case info.Category == grammar.ValueEnum:
			enumerants = append(enumerants, Enumerant{info.Name, words[0]})
		case info.Category == grammar.BitEnum:
			for mask := words[0]; mask != 0; mask &= mask - 1 {
				enumerants = append(enumerants, Enumerant{info.Name, mask & -mask})
			}
		}
	}
	w := walker{rest: in[1:], visit: visit}
	w.operands(entry.Operands)
	return ids, enumerants
}
