package info

import (
	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

// stats measures the code of a kernel. A call counts as all that it calls, as if it were inlined.
type stats struct {
	// Instructions leaves out the class "free".
	Instructions int64            `json:"instructions"`
	Classes      map[string]int64 `json:"classes"`
	Blocks       int64            `json:"blocks"`
	Loops        int64            `json:"loops"`
	ScratchBytes int64            `json:"scratch_bytes"`
	LocalBytes   int64            `json:"local_bytes"`
	PeakPressure int              `json:"peak_pressure"`
	// PressureIsPartial says that liveness has run out of its budget, so that the peak may be higher.
	PressureIsPartial bool `json:"pressure_is_partial,omitempty"`
}

// classes lists the names that [classOf] gives, in the order of the text.
var classes = []string{"integer", "float", "conversion", "phi", "deref", "load", "store", "atomic", "group", "control", "other", "free"}

func classOf(op nir.Op) string {
	switch {
	case op.IsDeref():
		return "deref"
	case op.Cost() == 0:
		return "free"
	case op.IsConversion():
		return "conversion"
	case op.IsALU() && op.SrcClass(0) == nir.ClassFloat:
		return "float"
	case op.IsALU():
		return "integer"
	case op == nir.Phi:
		return "phi"
	case op.IsLoad():
		return "load"
	case op.IsStore() || op.IsCopy():
		return "store"
	case op.IsAtomic():
		return "atomic"
	case op.IsTerminator() || op == nir.Call || op == nir.CallIndirect:
		return "control"
	case op.IsConvergent():
		return "group"
	}
	return "other"
}

// A measurer measures each function once, however many kernels and calls reach it.
type measurer struct {
	analyses analysis.Cache
	known    map[*nir.Func]*stats
}

func (m *measurer) kernel(k *spv2nir.Kernel) *stats {
	s := *m.function(k.Entry.Func)
	s.ScratchBytes = k.PrivateMemSize
	s.LocalBytes = k.LocalMemSize
	return &s
}

// function takes a recursive call for what is known of its callee so far.
func (m *measurer) function(f *nir.Func) *stats {
	if m.known[f] != nil {
		return m.known[f]
	}
	s := &stats{Classes: map[string]int64{}}
	for _, class := range classes {
		s.Classes[class] = 0
	}
	m.known[f] = s
	if !f.HasBody() {
		return s
	}
	var callees []*nir.Func
	for v := range f.Values() {
		s.count(v.Op())
		if v.Op() == nir.Call && v.Callee() != f {
			callees = append(callees, v.Callee())
		}
	}
	m.analyses.SetFunc(f)
	s.Blocks = int64(m.analyses.Flow().Len())
	s.Loops = int64(m.analyses.Loops().Len())
	s.PeakPressure = m.analyses.Liveness().PeakPressure()
	s.PressureIsPartial = !m.analyses.Liveness().Complete
	for _, callee := range callees {
		s.include(m.function(callee))
	}
	return s
}

func (s *stats) count(op nir.Op) {
	class := classOf(op)
	s.Classes[class]++
	if class != "free" {
		s.Instructions++
	}
}

func (s *stats) include(callee *stats) {
	const most = 1 << 53 // calls can double the count at each level, and JSON's readers take no more
	s.Instructions = min(s.Instructions+callee.Instructions, most)
	s.Blocks = min(s.Blocks+callee.Blocks, most)
	s.Loops = min(s.Loops+callee.Loops, most)
	for _, class := range classes {
		s.Classes[class] = min(s.Classes[class]+callee.Classes[class], most)
	}
	s.PeakPressure = max(s.PeakPressure, callee.PeakPressure)
	s.PressureIsPartial = s.PressureIsPartial || callee.PressureIsPartial
}

// write leaves out the bytes of memory, which the kernel's own rows have.
func (s *stats) write(p page) {
	p.fact("instructions", number(s.Instructions))
	for _, class := range classes {
		if n := s.Classes[class]; n != 0 && class != "free" {
			p.fact("  "+class, number(n))
		}
	}
	p.fact("blocks", number(s.Blocks))
	p.fact("loops", number(s.Loops))
	pressure := number(s.PeakPressure) + " registers"
	if s.PressureIsPartial {
		pressure = "at least " + pressure
	}
	p.fact("peak pressure", pressure)
}
