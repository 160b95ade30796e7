package nir

import (
	"errors"
	"fmt"

	"github.com/spv2nir/spv2nir/printf"
)

// The checks of one instruction, shared by the builder and the validator.

// check applies all of them.
func (v Value) check() error {
	bound, err := v.checkSrcs()
	if err != nil {
		return err
	}
	if err := errors.Join(v.checkResult(bound), v.checkFlags(), v.checkIndices()); err != nil {
		return err
	}
	if v.Op() == Switch {
		return v.checkCases()
	}
	return v.checkRule()
}

func (v Value) checkSrcs() (binding, error) {
	op, n := v.Op(), v.NumSrcs()
	info, bound := &ops[op], binding{pointerBits: v.f.pointerBits}
	if n < len(info.srcs) || n > len(info.srcs) && info.rest.class == 0 {
		return bound, fmt.Errorf("%s has %d sources, not %d", op, n, len(info.srcs))
	}
	for i, src := range v.Srcs() {
		switch want := info.src(i); {
		case !bound.match(want, src.Shape()):
			return bound, fmt.Errorf("%s cannot take %s bits as source %d", op, src.Shape(), i)
		case want.class == ClassDeref && !src.Op().IsDeref() && src.Op() != TypedAddress:
			return bound, fmt.Errorf("source %d of %s is no deref", i, op)
		case src.IsSwizzled() && info.kind != kindALU:
			return bound, fmt.Errorf("source %d of %s is swizzled", i, op)
		}
	}
	return bound, nil
}

func (v Value) checkResult(bound binding) error {
	info, shape := &ops[v.Op()], v.Shape()
	mayBeVoid := info.result.class == 0 || info.traits&optionalDest != 0
	if shape == (Shape{}) && mayBeVoid || bound.match(info.result, shape) {
		return nil
	}
	return fmt.Errorf("%s cannot give %s bits here", v.Op(), shape)
}

func (v Value) checkFlags() error {
	flags := v.Flags()
	if rounding := flags.Rounding(); flags&^ops[v.Op()].flags != 0 || rounding&(rounding-1) != 0 {
		return fmt.Errorf("%s cannot have the flags %s", v.Op(), flags)
	}
	return nil
}

func (v Value) checkIndices() error {
	for i, id := range ops[v.Op()].indices {
		word, info := v.dataWords()[i], &indexInfos[id]
		ok := true
		switch {
		case id == indexAlign || id == indexSrcAlign:
			ok = checkAlign(word) == nil
		case id == indexMode:
			ok = Mode(word).single()
		case info.holds == holdsEnum:
			ok = info.enum.valid(word)
		case info.holds == holdsOp:
			ok = word < opBound && Op(word).IsALU() && Op(word).NumSrcs() == 2
		case info.holds >= holdsType:
			ok = word != 0
		}
		if !ok {
			return fmt.Errorf("%s has a bad %s", v.Op(), info.name)
		}
	}
	return nil
}

var errAlign = errors.New("an alignment is not a power of two up to 2^30")

func checkAlign(align uint32) error {
	if align&(align-1) != 0 || align > 1<<30 {
		return errAlign
	}
	return nil
}

func (v Value) checkVec() error {
	if v.NumSrcs() != v.Lanes() {
		return fmt.Errorf("vec has %d sources for %d lanes", v.NumSrcs(), v.Lanes())
	}
	return nil
}

func (v Value) checkCases() error {
	seen := make(map[uint64]bool, v.NumCases())
	for i := range v.NumCases() {
		value := v.Case(i).Value
		if seen[value] || value&^v.Src(0).Shape().mask() != 0 {
			return fmt.Errorf("the switch case %d is repeated or out of range", value)
		}
		seen[value] = true
	}
	return nil
}

func (v Value) checkParam() error {
	if i := v.Param(); i < 0 || i >= len(v.f.Params) || v.f.Params[i].Type.shape != v.Shape() {
		return fmt.Errorf("the function has no parameter %d of %s bits", i, v.Shape())
	}
	return nil
}

func (v Value) checkCall() error {
	callee := v.Callee()
	if err := callee.checkArgCount(v.NumSrcs()); err != nil {
		return err
	}
	for i, arg := range v.Srcs() {
		want := callee.Params[i].Type
		if want == nil {
			return fmt.Errorf("parameter %d of %q has no type", i, callee.Name)
		}
		if arg.Shape() != want.shape {
			return fmt.Errorf("argument %d of %q has %s bits, but the parameter is a %s", i, callee.Name, arg.Shape(), want)
		}
	}
	if v.Shape() != callee.resultShape() {
		return fmt.Errorf("%q returns %s bits, not %s", callee.Name, callee.resultShape(), v.Shape())
	}
	return nil
}

func (f *Func) checkArgCount(n int) error {
	if n != len(f.Params) {
		return fmt.Errorf("%q takes %d arguments, not %d", f.Name, len(f.Params), n)
	}
	return nil
}

func (v Value) checkReturn() error {
	var got Shape
	if v.NumSrcs() > 0 {
		got = v.Src(0).Shape()
	}
	if v.NumSrcs() > 1 || got != v.f.resultShape() {
		return fmt.Errorf("the function returns %s bits, not %s", v.f.resultShape(), got)
	}
	return nil
}

// checkDeref compares a deref with the mode and type that follow from its parent.
func (v Value) checkDeref(mode Mode, t *Type) error {
	if t == nil || v.Mode() != mode || !v.Type().Equal(t) {
		return fmt.Errorf("%s cannot give a pointer to %s %s here", v.Op(), v.Mode(), v.Type())
	}
	return nil
}

func (v Value) checkDerefVar() error { return v.checkDeref(v.Var().Mode, v.Var().Type) }

func (v Value) checkDerefArray() error { return v.checkDeref(v.Src(0).Mode(), v.Src(0).Type().elem) }

func (v Value) checkDerefPtrAsArray() error { return v.checkDeref(v.Src(0).Mode(), v.Src(0).Type()) }

func (v Value) checkDerefStruct() error {
	parent := v.Src(0)
	if fields := parent.Type().fields; uint(v.Field()) < uint(len(fields)) {
		return v.checkDeref(parent.Mode(), fields[v.Field()].Type)
	}
	return fmt.Errorf("%s has no field %d", parent.Type(), v.Field())
}

func (v Value) checkDerefConvert() error {
	const convertible = ModeFunction | ModePrivate | ModeShared | ModeGlobal | ModeConstant | ModeCode
	from, to := v.Src(0).Mode(), v.Mode()
	if other := (from | to) ^ ModeGeneric; !other.single() || other&convertible == 0 {
		return fmt.Errorf("a %s pointer cannot be converted to %s", from, to)
	}
	return v.checkDeref(to, v.Src(0).Type())
}

func checkAccessShape(t *Type, shape Shape) error {
	if t.shape != shape || shape.bits == 0 {
		return fmt.Errorf("a value of %s bits does not match a pointer to %s", shape, t)
	}
	return nil
}

func (v Value) checkLoad() error { return checkAccessShape(v.Src(0).Type(), v.Shape()) }

func (v Value) checkStore() error { return checkAccessShape(v.Src(0).Type(), v.Src(1).Shape()) }

func (v Value) checkCopy() error {
	if dst, src := v.Src(0).Type(), v.Src(1).Type(); !dst.Equal(src) {
		return fmt.Errorf("a %s cannot be copied to a %s", src, dst)
	}
	return nil
}

func (v Value) checkPrintf() error {
	args, sizes := v.Src(0).Type(), v.PrintfInfo().ArgSizes
	ok := args.kind == KindStruct && len(args.fields) == len(sizes)
	for i := 0; ok && i < len(sizes); i++ {
		t := args.fields[i].Type
		ok = !t.IsAggregate() && t.size == int64(sizes[i]) || t.kind == KindPointer && sizes[i] == printf.Copied
	}
	if !ok {
		return fmt.Errorf("the arguments of printf are not a struct of values with the sizes %v", sizes)
	}
	return nil
}
