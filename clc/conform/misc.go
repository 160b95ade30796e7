package conform

import (
	"slices"
	"strconv"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func miscInstructions(target nir.Target) map[spirv.CLOp]definition {
	return map[spirv.CLOp]definition{
		spirv.CLOpSelect:   selects(),
		spirv.CLOpShuffle:  shuffles(1),
		spirv.CLOpShuffle2: shuffles(2),
		spirv.CLOpPrefetch: prefetches(),
		spirv.CLOpPrintf:   printfs(target.NoPrintf),
	}
}

// selects has two families for each type: a scalar condition is tested against zero, and the lanes
// of a vector by their top bits.
func selects() familyList {
	choose := func(t *trial, second bool) {
		t.expectBits(t.bits(0))
		if second {
			t.expectBits(t.bits(1))
		}
	}
	scalar := func(t *trial) { choose(t, t.bits(2) != 0) }
	vector := func(t *trial) { choose(t, t.bits(2)>>(t.integer().Bits-1) != 0) }
	var families familyList
	for _, f := range newRule(numbers, scalar, same, same, unsignedOf).families() {
		wide := *f
		f.widths = scalarWidth
		wide.widths = vectorWidths()
		wide.reference = vector
		families = append(families, f, &wide)
	}
	return families
}

// shuffles pairs each width of the sources with each width of the mask.
func shuffles(sources int) familyList {
	widths := []int{2, 4, 8, 16}
	var families familyList
	for _, t := range numbers {
		for _, from := range widths {
			for _, to := range widths {
				operands := slices.Repeat([]column{{element: t, lanes: from}}, sources)
				families = append(families, &family{
					types: []clc.Base{t}, widths: []int{from}, modes: []string{"to" + strconv.Itoa(to)}, shallow: true,
					operands: append(operands, column{element: unsignedOf(t), lanes: to}),
					results:  []column{{element: t, lanes: to}},
					behavior: behavior{reference: shuffle}, body: (*kernel).apply,
				})
			}
		}
	}
	return families
}

func shuffle(t *trial) {
	sources, width := len(t.operands)-1, len(t.in[0])
	for i, mask := range t.in[sources] {
		lane := int(mask % uint64(sources*width))
		t.want[0][i] = answer{bits: t.in[lane/width][lane%width]}
	}
}

// prefetches checks that memory reads the same after a prefetch.
func prefetches() familyList {
	families := newRule(numbers, func(t *trial) { t.expectBits(t.bits(0)) }, same).families()
	for _, f := range families {
		f.shallow = true
		f.body = func(k *kernel) {
			k.call(k.void(), k.operandPointer(0), k.toSize(k.constant(1)))
			k.setResult(0, k.operand(0))
		}
	}
	return families
}
