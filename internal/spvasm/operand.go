package spvasm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/spv2nir/spv2nir/internal/grammar"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// names finds the entries of a grammar table by name.
type names map[string]*grammar.Entry

func index(table grammar.Table) names {
	m := make(names, len(table))
	for i := range table {
		m[table[i].Name] = &table[i]
	}
	return m
}

type nameTables struct {
	core  names
	sets  map[string]names
	enums [len(grammar.Kinds)]names
}

var (
	tablesOnce sync.Once
	allTables  nameTables
)

func tables() *nameTables {
	tablesOnce.Do(func() {
		allTables.core = index(grammar.Core)
		allTables.sets = map[string]names{"OpenCL.std": index(grammar.CL), "GLSL.std.450": index(grammar.GLSL)}
		for i, kind := range grammar.Kinds {
			allTables.enums[i] = index(kind.Enumerants)
		}
	})
	return &allTables
}

func (a *assembler) operand(kind grammar.Kind) error {
	info := kind.Info()
	switch {
	case kind == grammar.KindIdResult && a.result == "":
		return errors.New("the result has no name")
	case kind == grammar.KindIdResult:
		a.words = append(a.words, a.id(a.result))
		return nil
	case a.atEnd():
		return fmt.Errorf("an operand is missing (%s)", info.Name)
	case a.token[0] == '!':
		return a.raw()
	}
	switch info.Category {
	case grammar.ID:
		return a.idOperand()
	case grammar.Literal:
		return a.literal(kind)
	case grammar.Composite:
		return a.pair(kind)
	}
	return a.enum(kind)
}

func (a *assembler) raw() error { return a.number(a.next()[1:], numberType{bits: 32}) }

func (a *assembler) idOperand() error {
	name := a.next()
	if len(name) < 2 || name[0] != '%' {
		return fmt.Errorf("%s is not an id", name)
	}
	a.words = append(a.words, a.id(name))
	return nil
}

func (a *assembler) literal(kind grammar.Kind) error {
	token := a.next()
	switch kind {
	case grammar.KindLiteralString:
		return a.str(token)
	case grammar.KindLiteralFloat:
		return a.number(token, numberType{bits: 32, float: true})
	case grammar.KindLiteralContextDependentNumber:
		return a.number(token, a.def(a.inst().ResultType()).number)
	case grammar.KindLiteralExtInstInteger:
		return a.extInst(token)
	case grammar.KindLiteralSpecConstantOpInteger:
		return a.specConstantOp(token)
	}
	return a.number(token, numberType{bits: 32})
}

func (a *assembler) pair(kind grammar.Kind) error {
	var err error
	second := grammar.KindIdRef
	if kind == grammar.KindPairLiteralIntegerIdRef {
		err = a.number(a.next(), a.def(spirv.Switch(a.inst()).Selector()).number)
	} else {
		err = a.idOperand()
	}
	if err != nil {
		return err
	}
	if kind == grammar.KindPairIdRefLiteralInteger {
		second = grammar.KindLiteralInteger
	}
	return a.operand(second)
}

func (a *assembler) str(token string) error {
	text, ok := unquote(token)
	if !ok {
		return fmt.Errorf("%s is not a quoted string", token)
	}
	start := len(a.words)
	a.words = append(a.words, make([]uint32, len(text)/4+1)...)
	for i := range len(text) {
		a.words[start+i/4] |= uint32(text[i]) << (i % 4 * 8)
	}
	return nil
}

// extInst takes a name where the set's grammar is known, and a number for any set.
func (a *assembler) extInst(name string) error {
	if e := a.def(spirv.ExtInst(a.inst()).Set()).set[name]; e != nil {
		a.words = append(a.words, e.Value)
		return a.operands(e.Operands)
	}
	number, err := strconv.ParseUint(name, 0, 32)
	if err != nil {
		return fmt.Errorf("the instruction set has no %s", name)
	}
	a.words = append(a.words, uint32(number))
	return nil
}

func (a *assembler) specConstantOp(name string) error {
	e := tables().core["Op"+name]
	if e == nil || len(e.Operands) < 2 || e.Operands[1].Kind != grammar.KindIdResult || name == "SpecConstantOp" {
		return fmt.Errorf("%s is not an operation on constants", name)
	}
	a.words = append(a.words, e.Value)
	return a.operands(e.Operands[2:])
}

// enum takes one enumerant, or several joined by "|", and then their parameters.
func (a *assembler) enum(kind grammar.Kind) error {
	info, token := kind.Info(), a.next()
	var value uint32
	for name := range strings.SplitSeq(token, "|") {
		e := tables().enums[kind][name]
		if e == nil || info.Category == grammar.ValueEnum && name != token {
			return fmt.Errorf("%s is not a %s", token, info.Name)
		}
		value |= e.Value
	}
	a.words = append(a.words, value)
	if info.Category == grammar.ValueEnum {
		return a.operands(info.Enumerants.Find(value).Operands)
	}
	for ; value != 0; value &= value - 1 {
		if err := a.operands(info.Enumerants.Find(value & -value).Operands); err != nil {
			return err
		}
	}
	return nil
}
