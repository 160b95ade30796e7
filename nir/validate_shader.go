package nir

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/printf"
)

// Validate checks each function as [Func.Validate] does, the variables and entry points, and
// that the shader lists all that they refer to. The error is a [*ValidationError].
func (s *Shader) Validate() error {
	c := validator{members: &members{setOf(s.Funcs), setOf(s.Vars), setOf(s.Printfs)}}
	if err := c.members.checkShader(s); err != nil {
		return &ValidationError{Err: err}
	}
	for _, f := range s.Funcs {
		if f.PointerBits() != s.PointerBits {
			return &ValidationError{Func: f, Err: errors.New("its pointers differ in size from the shader's")}
		}
		if err := c.function(f); err != nil {
			return err
		}
	}
	return nil
}

// members holds what a shader lists.
type members struct {
	funcs   map[*Func]bool
	vars    map[*Variable]bool
	printfs map[*printf.Info]bool
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

func (m *members) checkShader(s *Shader) error {
	switch a := s.Addresses; {
	case s.PointerBits != 32 && s.PointerBits != 64:
		return fmt.Errorf("pointers have %d bits", s.PointerBits)
	case len(m.funcs) != len(s.Funcs) || len(m.vars) != len(s.Vars):
		return errors.New("a function or variable is listed twice")
	case m.funcs[nil] || m.vars[nil] || m.printfs[nil] || slices.Contains(s.Entries, nil):
		return errors.New("the shader lists nil")
	case slices.ContainsFunc(s.Printfs, isUnfinished):
		return errors.New("a printf format has a negative argument size, or strings that do not end in a NUL")
	case !addressFormatEnum.valid(uint32(max(a.Global, a.Shared, a.Scratch, a.Buffer, a.Generic))):
		return errors.New("an address format is unknown")
	}
	for _, v := range s.Vars {
		if err := m.checkVariable(v, int64(s.PointerBits/8)); err != nil {
			return fmt.Errorf("variable %q: %w", v.Name, err)
		}
	}
	for _, e := range s.Entries {
		if err := m.checkEntry(e); err != nil {
			return fmt.Errorf("entry point %q: %w", e.Name, err)
		}
	}
	return nil
}

func isUnfinished(info *printf.Info) bool {
	return info.Strings != "" && !strings.HasSuffix(info.Strings, "\x00") || len(info.ArgSizes) > 0 && slices.Min(info.ArgSizes) < 0
}

// checkQualifiers holds for local variables too.
func (v *Variable) checkQualifiers() error {
	if !accessEnum.valid(uint32(v.Access)) || !linkageEnum.valid(uint32(v.Linkage)) {
		return errors.New("its access or linkage is unknown")
	}
	return checkAlign(v.Align)
}

func (m *members) checkVariable(v *Variable, pointerSize int64) error {
	switch {
	case v.Type == nil:
		return errors.New("it has no type")
	case !v.Mode.single() || v.Mode&(ModeFunction|ModeGeneric|ModeImage|ModeCode) != 0:
		return fmt.Errorf("it cannot have the mode %s", v.Mode)
	case v.Offset < 0 || v.Offset > maxSize:
		return errors.New("its offset is out of range")
	case v.Init != nil && int64(len(v.Init.Bytes)) > v.Type.size:
		return errors.New("its initializer is too long")
	}
	for _, reloc := range v.relocs() {
		if reloc.Offset < 0 || reloc.Offset > v.Type.size-pointerSize {
			return errors.New("a relocation lies outside it")
		}
		if m.funcs[reloc.Func] == m.vars[reloc.Var] {
			return errors.New("a relocation names neither a function nor a variable of the shader")
		}
	}
	return v.checkQualifiers()
}

func (m *members) checkEntry(e *Entry) error {
	if !m.funcs[e.Func] || !e.Func.HasBody() || len(e.Func.Params) > 0 || e.Func.Result != nil {
		return errors.New("it needs a function of the shader with a body, no parameters and no result")
	}
	for i, arg := range e.Args {
		if !m.vars[arg.Var] || arg.Var.Mode != ModeKernelInput || !arg.Var.Placed {
			return fmt.Errorf("argument %d is not a placed kernel_input variable of the shader", i)
		}
	}
	return checkAlign(e.SharedAlign)
}

func (m *members) checkUses(v Value) error {
	if m == nil || len(ops[v.Op()].indices) == 0 {
		return nil
	}
	if callee := v.Callee(); callee != nil && !m.funcs[callee] {
		return fmt.Errorf("the shader does not list the function %q", callee.Name)
	}
	if variable := v.Var(); variable != nil && variable.Mode != ModeFunction && !m.vars[variable] {
		return fmt.Errorf("the shader does not list the variable %q", variable.Name)
	}
	if info := v.PrintfInfo(); info != nil && !m.printfs[info] {
		return errors.New("the shader does not list the printf format")
	}
	return nil
}
