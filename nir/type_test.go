package nir_test

import (
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
)

var (
	charType  = nir.IntType(8)
	intType   = nir.IntType(32)
	floatType = nir.FloatType(32)
)

func structOf(packed bool, types ...*nir.Type) *nir.Type {
	fields := make([]nir.Field, len(types))
	for i, t := range types {
		fields[i].Type = t
	}
	return nir.StructType("s", fields, packed)
}

// The figures are those of sizeof, alignof and offsetof in OpenCL C.
func TestLayout(t *testing.T) {
	float3 := nir.VectorType(floatType, 3)
	for name, test := range map[string]struct {
		t           *nir.Type
		size, align int
		offsets     []int64
	}{
		"bool":          {nir.BoolType(), 1, 1, nil},
		"half":          {nir.FloatType(16), 2, 2, nil},
		"char3":         {nir.VectorType(charType, 3), 4, 4, nil},
		"float3":        {float3, 16, 16, nil},
		"double16":      {nir.VectorType(nir.FloatType(64), 16), 128, 128, nil},
		"pointer":       {nir.PointerType(nir.ModeShared, 32), 4, 4, nil},
		"handle":        {nir.OpaqueType("event_t", 64), 8, 8, nil},
		"float3[5]":     {nir.ArrayType(float3, 5, 0), 80, 16, nil},
		"padded":        {structOf(false, charType, float3, charType), 48, 16, []int64{0, 16, 32}},
		"packed":        {structOf(true, charType, float3, charType), 18, 1, []int64{0, 1, 17}},
		"packed inside": {structOf(false, charType, structOf(true, intType), intType), 12, 4, []int64{0, 1, 8}},
		"array inside":  {structOf(false, nir.ArrayType(charType, 3, 0), nir.IntType(16)), 6, 2, []int64{0, 4}},
	} {
		var offsets []int64
		for _, field := range test.t.Fields() {
			offsets = append(offsets, field.Offset)
		}
		if test.t.Size() != int64(test.size) || test.t.Align() != test.align || !slices.Equal(offsets, test.offsets) {
			t.Errorf("%s has the size %d, the alignment %d and the offsets %v", name, test.t.Size(), test.t.Align(), offsets)
		}
	}
}

func TestSizesSaturate(t *testing.T) {
	huge := nir.ArrayType(nir.ArrayType(intType, 1<<40, 0), 1<<40, 0)
	for _, typ := range []*nir.Type{huge, nir.ArrayType(charType, 1<<63-1, 0), structOf(false, slices.Repeat([]*nir.Type{huge}, 20)...)} {
		if typ.Size() != 1<<60 {
			t.Errorf("%s has the size %d", typ, typ.Size())
		}
	}
}

func TestTypesAreEqualByStructure(t *testing.T) {
	distinct := func(name string) []*nir.Type {
		pointer := nir.PointerType(nir.ModeGlobal, 64)
		return []*nir.Type{
			intType, floatType, nir.VectorType(intType, 3), nir.VectorType(intType, 4),
			pointer, nir.PointerType(nir.ModeShared, 64), nir.PointerType(nir.ModeGlobal, 32), nir.VectorType(pointer, 2),
			nir.OpaqueType("event_t", 64), nir.OpaqueType("queue_t", 64),
			nir.ArrayType(intType, 4, 0), nir.ArrayType(intType, 2, 8), nir.ArrayType(floatType, 4, 0),
			structOf(false, charType, intType), structOf(true, charType, intType),
			nir.StructType(name, []nir.Field{{Name: name, Type: intType}}, false),
		}
	}
	for i, a := range distinct("a") {
		for j, b := range distinct("b") {
			if a.Equal(b) != (i == j) {
				t.Errorf("%s equals %s: %v", a, b, a.Equal(b))
			}
		}
	}
}

func TestEqualVisitsSharedPartsOnce(t *testing.T) {
	a, b := charType, charType
	for range 50 {
		a, b = structOf(false, a, a), structOf(false, b, b)
	}
	if !a.Equal(b) || a.Depth() != 50 {
		t.Errorf("the types differ, or have the depth %d", a.Depth())
	}
}
