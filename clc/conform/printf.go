package conform

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// printfs has each work-item print its number and a value, with enough digits to read it back.
// On a device without printf, the call must return -1.
func printfs(silent bool) familyList {
	var families familyList
	for _, t := range numbers {
		for _, n := range allWidths {
			vector := column{element: t, lanes: n}
			f := &family{
				types: []clc.Base{t}, widths: []int{n}, shallow: true, prints: true,
				operands: []column{vector}, results: []column{{element: clc.Int, lanes: 1}, vector},
				behavior: behavior{reference: printed}, body: emitPrintf,
			}
			if silent {
				f.prints = false
				f.results = f.results[:1]
				f.reference = func(t *trial) { t.expectBits(math.MaxUint32) }
			}
			families = append(families, f)
		}
	}
	return families
}

func printed(t *trial) {
	t.expectBits(0)
	for i, bits := range t.in[0] {
		t.want[1][i] = (answer{bits: bits})
		if t.types[0].IsFloat() {
			t.expectLane(1, i, refmath.Of(t.floatLane(0, i)), refmath.ToEven)
		}
	}
}

// conversionSpec returns what printf's format needs to print c.
func conversionSpec(c column) string {
	precision := ""
	length := [...]string{"hh", "h", "hl", "l"}[sizeClass(c.element)]
	verb := "x"
	if c.element.IsFloat() {
		precision, verb = ".17", "g"
	}
	switch {
	case c.lanes > 1:
		length = "v" + strconv.Itoa(c.lanes) + length
	case c.element.IsFloat() || c.element == clc.UInt:
		length = ""
	}
	return "%" + precision + length + verb
}

func emitPrintf(k *kernel) {
	c, argument := k.operands[0], k.operand(0)
	if c.lanes == 1 && c.element == clc.Half { // small scalars are promoted, as in C
		argument = k.value(spirv.OpFConvert, k.scalar(clc.Float), argument)
	} else if c.lanes == 1 && c.element.Bits() < 32 {
		argument = k.value(spirv.OpUConvert, k.scalar(clc.UInt), argument)
	}
	format := k.literal("%u:" + conversionSpec(c) + "\n")
	k.setResult(0, k.call(k.resultType(0), format, k.toUInt(k.item), argument))
}

// readPrinted turns the lines of emitPrintf, in any order, into the buffer that holds the same values.
func readPrinted(text []byte, c column, buffer []byte) error {
	items := len(buffer) / c.size()
	if lines := strings.Count(string(text), "\n"); lines != items {
		return fmt.Errorf("%d work-items printed %d lines", items, lines)
	}
	for line := range strings.Lines(string(text)) {
		number, values, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		item, err := strconv.Atoi(number)
		lanes := strings.Split(values, ",")
		if err != nil || item < 0 || item >= items || len(lanes) != c.lanes {
			return fmt.Errorf("a work-item printed %q", line)
		}
		for i, lane := range lanes {
			bits, err := parseLane(c.element, lane)
			if err != nil {
				return fmt.Errorf("a work-item printed %q: %w", line, err)
			}
			putLane(buffer[item*c.size()+i*c.elementSize():], c.elementSize(), bits)
		}
	}
	return nil
}

func parseLane(t clc.Base, text string) (uint64, error) {
	if !t.IsFloat() {
		return strconv.ParseUint(text, 16, t.Bits())
	}
	x, err := strconv.ParseFloat(strings.Replace(text, "-nan", "nan", 1), 64)
	return formatOf(t).Encode(x), err
}
