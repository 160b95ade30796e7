package setting

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

func aluOps() []nir.Op {
	return slices.DeleteFunc(slices.Collect(nir.Ops()), func(op nir.Op) bool { return !op.IsALU() })
}

func aluOpNames() (names []string) {
	for _, op := range aluOps() {
		names = append(names, op.String())
	}
	return names
}

// parseOp reads "fdiv", or "fdiv.64" for just one size.
func parseOp(text string) (op nir.Op, sizes []int, err error) {
	name, size, hasSize := strings.Cut(text, ".")
	i, err := Choose("ALU op", name, aluOpNames())
	if err != nil {
		return 0, nil, err
	}
	op = aluOps()[i]
	if hasSize {
		sizes, err = parseSize(op.String(), size, op.Sizes())
	}
	return op, sizes, err
}

func parseSize(name, text string, allowed []int) ([]int, error) {
	bits, _ := strconv.Atoi(text)
	if !slices.Contains(allowed, bits) {
		return nil, fmt.Errorf("%s has the bit sizes %v, and not %q", name, allowed, text)
	}
	return []int{bits}, nil
}

func addLoweredOp(t *nir.Target, item string) error {
	op, sizes, err := parseOp(item)
	if err != nil {
		return err
	}
	if op.IsPrimitive() {
		return fmt.Errorf("%v only moves bits, so that no other op can stand for it", op)
	}
	t.LowerOps = t.LowerOps.With(op, sizes...)
	return nil
}

// addVectorOp reads an item like "fadd.16=2" or "all=4".
func addVectorOp(t *nir.Target, item string) error {
	sized, number, _ := strings.Cut(item, "=")
	ops, sizes, err := parseOps(sized)
	if err != nil {
		return err
	}
	lanes, _ := strconv.Atoi(number)
	if lanes < 1 || lanes > nir.MaxLanes {
		return fmt.Errorf("expected 1 to %d lanes, like %s=2", nir.MaxLanes, sized)
	}
	for _, op := range ops {
		t.VectorOps = t.VectorOps.With(lanes, op, sizes...)
	}
	return nil
}

// parseOps is like parseOp, but also takes "all" for a name.
func parseOps(text string) (ops []nir.Op, sizes []int, err error) {
	name, size, hasSize := strings.Cut(text, ".")
	if !strings.EqualFold(name, "all") {
		op, sizes, err := parseOp(text)
		return []nir.Op{op}, sizes, err
	}
	if hasSize {
		sizes, err = parseSize("an ALU op", size, nir.Mov.Sizes())
	}
	return aluOps(), sizes, err
}

var approximateOps = []string{"exp2", "log2", "rcp", "rsq"}

// setAccuracy reads an item like "exp2=2".
func setAccuracy(t *nir.Target, item string) error {
	fields := []*uint8{&t.Accuracy.Exp2, &t.Accuracy.Log2, &t.Accuracy.Rcp, &t.Accuracy.Rsq}
	name, number, _ := strings.Cut(item, "=")
	op, err := Choose("approximate op", name, approximateOps)
	if err != nil {
		return err
	}
	ulps, err := strconv.ParseUint(number, 10, 8)
	if err != nil || ulps == 0 {
		return fmt.Errorf("expected 1 to 255 ULP, like %s=2", approximateOps[op])
	}
	*fields[op] = uint8(ulps)
	return nil
}
