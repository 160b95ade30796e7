package vtn

import (
	"strings"

	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An extSet is an extended instruction set.
type extSet uint32

const (
	setUnknown extSet = iota
	setOpenCL
	setGLSL
	setAMDBallot
	setAMDMinMax
	setDebugPrintf
	setDebug // says nothing about what is computed; compilers get its operands wrong, so none is read
)

func (d *declarer) opExtInstImport(in spirv.ExtInstImport) {
	set := setUnknown
	switch name := in.Name(); {
	case name == "OpenCL.std":
		set = setOpenCL
	case name == "GLSL.std.450":
		set = setGLSL
	case name == "SPV_AMD_shader_ballot":
		set = setAMDBallot
	case name == "SPV_AMD_shader_trinary_minmax":
		set = setAMDMinMax
	case name == "NonSemantic.DebugPrintf":
		set = setDebugPrintf
	case name == "DebugInfo", name == "SPIRV.debug", name == "OpenCL.DebugInfo.100", strings.HasPrefix(name, "NonSemantic."):
		set = setDebug
	}
	d.result = global{kind: globalExtSet, at: uint32(set)}
}

func (s *scope) setOf(in spirv.ExtInst) extSet {
	g := s.global(in.Set())
	if g.kind != globalExtSet {
		panic(invalidf("%s is not an instruction set", s.describe(in.Set())))
	}
	return extSet(g.at)
}

func (s *scope) isDebugInfo(in spirv.Inst) bool {
	isExtInst := in.Op() == spirv.OpExtInst || in.Op() == spirv.OpExtInstWithForwardRefsKHR
	return isExtInst && in.Check() == nil && s.setOf(spirv.ExtInst(in)) == setDebug
}

func (s *scope) refuseExtInst(in spirv.ExtInst) *Error {
	set := spirv.ExtInstImport(s.definition(in.Set(), spirv.OpExtInstImport)).Name()
	switch s.setOf(in) {
	case setOpenCL:
		return unsupportedf("%s of %s cannot be translated here", spirv.CLOp(in.Instruction()), set)
	case setGLSL:
		return unsupportedf("%s of %s cannot be translated here", spirv.GLSLOp(in.Instruction()), set)
	}
	return unsupportedf("instruction %d of the set %q cannot be translated", in.Instruction(), set)
}

//vtn:dispatch declarer.extInst
var moduleExtInsts = [...]spirv.Op{spirv.OpExtInst, spirv.OpExtInstWithForwardRefsKHR}

func (d *declarer) extInst(in spirv.Inst) {
	if !d.isDebugInfo(in) {
		panic(d.refuseExtInst(spirv.ExtInst(in)))
	}
	d.result.kind = globalOther
}

//vtn:dispatch translator.extInst
var extInsts = [...]spirv.Op{spirv.OpExtInst, spirv.OpExtInstWithForwardRefsKHR}

func (t *translator) extInst(in spirv.Inst) {
	handled := false
	switch t.setOf(spirv.ExtInst(in)) {
	case setOpenCL:
		t.applyFlags()
		handled = t.dispatchCL(in)
	case setGLSL:
		t.applyFlags()
		handled = t.dispatchGLSL(in)
	case setAMDBallot:
		handled = t.amdExtInst(spirv.ExtInst(in), amdBallot)
	case setAMDMinMax:
		handled = t.amdExtInst(spirv.ExtInst(in), amdMinMax)
	case setDebugPrintf:
		t.debugPrintf(spirv.ExtInst(in))
		return
	case setDebug:
		return
	}
	if !handled {
		panic(t.refuseExtInst(spirv.ExtInst(in)))
	}
	t.flushExtInst(spirv.ExtInst(in))
}

// checkExt is given the result of checking an extended instruction's length.
func (*translator) checkExt(err error) { check(err) }
