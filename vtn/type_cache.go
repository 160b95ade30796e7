package vtn

import "github.com/spv2nir/spv2nir/vtn/spirv"

// A typeCache has the data types that a translator has met last, by the low bits of their ids.
// In the module's own tables they lie far apart, and most instructions name one.
type typeCache [128]struct {
	id  spirv.ID
	typ *spvType
}

// dataType is the scope's, behind the cache.
func (t *translator) dataType(id spirv.ID) *spvType {
	entry := &t.recentTypes[id%spirv.ID(len(t.recentTypes))]
	if entry.id != id || entry.typ == nil {
		entry.typ = t.scope.dataType(id)
		entry.id = id
	}
	return entry.typ
}

// typeOf is the scope's, behind the cache.
func (t *translator) typeOf(id spirv.ID) *spvType {
	entry := &t.recentTypes[id%spirv.ID(len(t.recentTypes))]
	if entry.id == id && entry.typ != nil {
		return entry.typ
	}
	typ := t.scope.typeOf(id)
	if typ.nir != nil {
		entry.typ, entry.id = typ, id
	}
	return typ
}
