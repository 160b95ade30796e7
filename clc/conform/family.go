package conform

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/internal/grammar"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A family is the overloads of an instruction that differ only in address space, or in width where
// lanes are independent. They share their inputs and the reference's answers.
type family struct {
	instruction string
	types       []clc.Base // what names an overload: one element type, or a conversion's two
	modes       []string   // the rest of the name: rounding, saturation, a shuffle's second width
	widths      []int
	spaces      []clc.Space // none, if the instruction takes no pointer
	lanewise    bool        // each lane is a trial; otherwise each work-item is

	operands, results []column
	bound             Bound
	behavior
	body func(*kernel) // emits the instruction, between the loads and the stores

	shallow bool // it only moves data, so that more inputs would prove nothing
	prints  bool // the last result comes back as text
}

// A behavior is what the specification says of an instruction, whatever its types.
type behavior struct {
	reference func(*trial)
	// alternative gives other answers that are allowed too, and flushed those that only a device
	// without denormals may give.
	alternative, flushed func(*trial)
	// relate turns independent random operands into ones that are legal, or harder.
	relate func(*source, *trial)
	// mayFlush is set where support for denormals is optional on every device.
	mayFlush bool
	// leastUnit is what a float's error is measured in wherever its last place is smaller.
	leastUnit float64
}

// A definition lists the families of one instruction.
type definition interface {
	families() []*family
}

// familyList is a definition that is spelled out.
type familyList []*family

func (l familyList) families() []*family { return l }

// An overload is one test.
type overload struct {
	*family
	width int
	space clc.Space
}

func (f *family) overloads() []overload {
	spaces := f.spaces
	if spaces == nil {
		spaces = []clc.Space{clc.Private}
	}
	var all []overload
	for _, width := range f.widths {
		for _, space := range spaces {
			all = append(all, overload{f, width, space})
		}
	}
	return all
}

func (o overload) name() string {
	parts := []string{o.instruction}
	for _, t := range o.types {
		parts = append(parts, typeName(t, o.width))
	}
	parts = append(parts, o.modes...)
	if o.spaces != nil {
		parts = append(parts, o.space.String())
	}
	return strings.Join(parts, ".")
}

// trialsPerItem returns how many trials one work-item makes.
func (o overload) trialsPerItem() int {
	if o.lanewise {
		return o.width
	}
	return 1
}

// perItem returns c as a work-item has it.
func (o overload) perItem(c column) column {
	c.lanes *= o.trialsPerItem()
	return c
}

// needs returns the optional features that a device must have for o.
func (o overload) needs() (features nir.Features) {
	for _, c := range slices.Concat(o.operands, o.results) {
		switch {
		case c.element == clc.Half && !c.array:
			features |= nir.FeatureFP16
		case c.element == clc.Double:
			features |= nir.FeatureFP64
		case c.element.Bits() == 64:
			features |= nir.FeatureInt64
		}
	}
	if o.space == clc.Generic {
		features |= nir.FeatureGenericPointers
	}
	return features
}

// allFamilies goes by the grammar: an instruction that has no definition here gets a family without
// a reference, which fails.
func allFamilies(definitions ...map[spirv.CLOp]definition) []*family {
	var all []*family
	for _, entry := range grammar.CL {
		var families []*family
		for _, table := range definitions {
			if d, ok := table[spirv.CLOp(entry.Value)]; ok {
				families = d.families()
			}
		}
		if len(families) == 0 {
			families = []*family{{widths: scalarWidth}}
		}
		for _, f := range families {
			f.instruction = entry.Name
		}
		all = append(all, families...)
	}
	return append(all, conversions()...)
}

func standardFamilies(target nir.Target) []*family {
	return allFamilies(mathInstructions(), relaxedInstructions(), commonInstructions(), geometricInstructions(),
		integerInstructions(), memoryInstructions(), miscInstructions(target))
}

// choose returns the overloads that the names select, family by family.
func choose(families []*family, names []string) ([][]overload, error) {
	for _, name := range names {
		if _, err := path.Match(name, ""); err != nil {
			return nil, fmt.Errorf("%w %q: %w", ErrUnknownName, name, err)
		}
	}
	var chosen [][]overload
	used := make([]bool, len(names))
	for _, f := range families {
		overloads := slices.DeleteFunc(f.overloads(), func(o overload) bool {
			keep := len(names) == 0
			for i, name := range names {
				if matches(name, o.instruction) || strings.ContainsAny(name, ".*") && matches(name, o.name()) {
					keep = true
					used[i] = true
				}
			}
			return !keep
		})
		if len(overloads) > 0 {
			chosen = append(chosen, overloads)
		}
	}
	if i := slices.Index(used, false); i >= 0 {
		return nil, fmt.Errorf("%w %q%s", ErrUnknownName, names[i], diag.Hint(names[i], knownNames(families)))
	}
	return chosen, nil
}

func matches(pattern, name string) bool {
	ok, _ := path.Match(pattern, name)
	return ok
}

func knownNames(families []*family) []string {
	var names []string
	for _, f := range families {
		names = append(names, f.instruction)
		for _, o := range f.overloads() {
			names = append(names, o.name())
		}
	}
	return names
}
