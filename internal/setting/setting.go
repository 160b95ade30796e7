// Package setting gives each field of a [nir.Target] a name and a syntax, which the command's
// flags and a target file share.
package setting

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A Setting is one field of a target.
type Setting struct {
	Name, Help string
	// Syntax shows the form of a value.
	Syntax string
	// Choices lists what the items of a list may be, if those are plain names.
	Choices func() []string

	set    func(t *nir.Target, item string) error
	isList bool
	clear  func(*nir.Target) // for a list that is stated as a whole
}

// The syntaxes of the settings that are no lists.
const (
	Switch = "bool" // true or false
	Amount = "N"    // what [ParseAmount] reads
)

// Set takes a value, which for a list is items separated by commas. A list grows with each call.
func (s *Setting) Set(t *nir.Target, value string) error {
	if !s.isList {
		return s.set(t, value)
	}
	for item := range strings.SplitSeq(value, ",") {
		if s.clear != nil && strings.EqualFold(item, "none") {
			s.clear(t)
		} else if err := s.set(t, strings.TrimSpace(item)); err != nil {
			return err
		}
	}
	return nil
}

// Override replaces what t says by some values. Settings by space or op keep the entries that no value names.
func (s *Setting) Override(t *nir.Target, values []string) error {
	if s.clear != nil {
		s.clear(t)
	}
	for _, value := range values {
		if err := s.Set(t, value); err != nil {
			return err
		}
	}
	return nil
}

// All lists the settings.
func All() []Setting {
	return []Setting{
		setOf("lacks", "refuse a kernel that needs any of these: ", "feature", func(t *nir.Target) *nir.Features { return &t.Lacks }),
		setOf("native", "use an op, not the math library, for: ", "native op", func(t *nir.Target) *nir.MathOptions { return &t.Math }),
		setOf("lowerings", "when lowering, rewrite all or some of: ", "lowering", func(t *nir.Target) *nir.Lowerings { return &t.Lower }),
		{
			Name: "lower-ops", Syntax: "OP[.BITS]", Help: "when lowering, express these ALU ops by others, as in udiv,fdiv.64",
			Choices: aluOpNames, set: addLoweredOp, isList: true, clear: func(t *nir.Target) { t.LowerOps = nir.OpSet{} },
		},
		{
			Name: "vector-ops", Syntax: "OP[.BITS]=LANES", Help: "for scalarize, keep vectors of these ALU ops, as in fadd.16=2 or all.32=4",
			set: addVectorOp, isList: true, clear: func(t *nir.Target) { t.VectorOps = nir.VectorOps{} },
		},
		{
			Name: "addresses", Syntax: "SPACE=FORMAT", set: setAddressFormat, isList: true,
			Help: fmt.Sprintf("for explicit-io, give spaces (%s) formats (%s)", listed(addressSpaces), listed(addressFormatNames())),
		},
		{
			Name: "accuracy", Syntax: "OP=ULP", set: setAccuracy, isList: true,
			Help: "let the math library use hardware ops that are within so many ULP: " + listed(approximateOps),
		},
		{
			Name: "memory", Syntax: "SPACE.LIMIT", set: setMemoryLimit, isList: true,
			Help: fmt.Sprintf("give spaces (all, %s) limits on accesses (%s)", listed(memorySpaces), listed(memoryLimitNames)),
		},
		switchOf("no-printf", "printf prints nothing and returns -1", func(t *nir.Target) *bool { return &t.NoPrintf }),
		switchOf("no-fma", "the device has no fused multiply-add for float", func(t *nir.Target) *bool { return &t.NoFMA }),
		switchOf("flush-denormals", "float arithmetic takes denormals for zero", func(t *nir.Target) *bool { return &t.FlushDenormals }),
		switchOf("scalar-builtins", "call a math function that stays undefined once for each lane", func(t *nir.Target) *bool { return &t.ScalarBuiltins }),
		switchOf("uniform-workgroups", "promise that every range is a multiple of its work-groups", func(t *nir.Target) *bool { return &t.UniformWorkgroups }),
		switchOf("no-global-offset", "promise that every range starts at 0", func(t *nir.Target) *bool { return &t.NoGlobalOffset }),
		amountOf("dynamic-stack-bytes", "the private memory for a function's variable-length arrays (default 16K)",
			math.MaxInt64, func(t *nir.Target) *int64 { return &t.DynamicStackBytes }),
		amountOf("registers", "the 32-bit registers that a work-item should make do with",
			math.MaxUint32, func(t *nir.Target) *uint32 { return &t.Registers }),
		amountOf("max-workgroup-items", "the most work-items that a work-group has (default 64K)",
			1<<16, func(t *nir.Target) *uint32 { return &t.MaxWorkgroupItems }),
	}
}

func listed(names []string) string { return strings.Join(names, ", ") }

type bitSet interface {
	~uint32
	fmt.Stringer
}

// setOf returns a setting that lists members of one of nir's sets.
func setOf[T bitSet](name, help, member string, field func(*nir.Target) *T) Setting {
	var names []string
	for bit := T(1); bit != 0 && isNamed(bit.String()); bit <<= 1 {
		names = append(names, bit.String())
	}
	add := func(t *nir.Target, item string) error {
		i, err := Choose(member, item, append(names, "all"))
		switch {
		case err != nil:
			return err
		case i == len(names):
			*field(t) = 1<<len(names) - 1
		default:
			*field(t) |= 1 << i
		}
		return nil
	}
	return Setting{
		Name: name, Help: help + listed(names), Syntax: "A,B", Choices: func() []string { return names },
		set: add, isList: true, clear: func(t *nir.Target) { *field(t) = 0 },
	}
}

func switchOf(name, help string, field func(*nir.Target) *bool) Setting {
	return Setting{Name: name, Help: help, Syntax: Switch, set: func(t *nir.Target, text string) error { return setSwitch(field(t), text) }}
}

func setSwitch(field *bool, text string) error {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return errors.New("expected true or false")
	}
	*field = on
	return nil
}

func amountOf[T int64 | uint32](name, help string, most int64, field func(*nir.Target) *T) Setting {
	return Setting{Name: name, Help: help, Syntax: Amount, set: func(t *nir.Target, text string) error {
		n, err := ParseAmount(text)
		if n > most {
			return fmt.Errorf("expected at most %d", most)
		}
		*field(t) = T(n)
		return err
	}}
}
