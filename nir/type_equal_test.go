package nir_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

// drawType has few choices, so that equal types are often drawn.
func drawType(t *rapid.T, depth int) *nir.Type {
	small := func(what string) int { return rapid.IntRange(0, 1).Draw(t, what) }
	name := func() string { return []string{"a", "b"}[small("name")] }
	switch rapid.IntRange(0, min(2+2*depth, 4)).Draw(t, "kind") {
	case 0:
		return []*nir.Type{nir.IntType(32), nir.FloatType(32)}[small("scalar")]
	case 1:
		return nir.OpaqueType(name(), 32)
	case 2:
		return nir.VectorType(nir.PointerType(nir.ModeGlobal<<small("mode"), 32), 3+small("lanes"))
	case 3:
		return nir.ArrayType(drawType(t, depth-1), int64(small("length")), int64(32*small("stride")))
	}
	fields := make([]nir.Field, rapid.IntRange(0, 2).Draw(t, "fields"))
	for i := range fields {
		fields[i] = nir.Field{Name: name(), Type: drawType(t, depth-1), Offset: int64(64 * small("offset"))}
	}
	return nir.ExplicitStructType(name(), fields, 1024<<small("size"), 16<<small("align"))
}

// spell writes out all that counts for equality.
func spell(t *nir.Type) string {
	text := fmt.Sprint(t.Kind(), t.Size(), t.Align(), t.Len(), t.Stride())
	if !t.IsAggregate() {
		return text + t.String()
	}
	if t.Elem() != nil {
		return text + "[" + spell(t.Elem()) + "]"
	}
	for _, field := range t.Fields() {
		text += fmt.Sprint("{", field.Offset, ":", spell(field.Type), "}")
	}
	return text
}

func TestEqualIsStructural(t *testing.T) {
	equalAggregates := 0
	testenv.Property(t, 100, func(t *rapid.T) {
		types, spelled := make([]*nir.Type, 40), make([]string, 40)
		for i := range types {
			types[i] = drawType(t, 2)
			spelled[i] = spell(types[i])
			for j, other := range types[:i] {
				want := spelled[i] == spelled[j]
				if types[i].Equal(other) != want {
					t.Fatalf("%s and %s are equal: %v", spelled[i], spelled[j], want)
				}
				if want && other.IsAggregate() {
					equalAggregates++
				}
			}
		}
	})
	if equalAggregates < 100 {
		t.Errorf("only %d pairs of aggregates were equal", equalAggregates)
	}
}
