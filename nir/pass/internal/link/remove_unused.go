package link

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/printf"
)

// needs is all that a shader's entry points refer to, directly or not. For a shader without entry
// points, its exports take their place.
type needs struct {
	funcs   []*nir.Func     // in the order found
	vars    []*nir.Variable // likewise
	roots   []*nir.Func     // those that must outlast inlining; some may be listed twice
	userOf  map[*nir.Func]*nir.Func
	usedIn  map[*nir.Variable]*nir.Func
	printfs map[*printf.Info]bool

	writesPrintfBuffer bool
}

func isExported(l nir.Linkage) bool { return l == nir.Export || l == nir.LinkOnce }

func needsOf(s *nir.Shader) *needs {
	n := &needs{userOf: make(map[*nir.Func]*nir.Func, len(s.Funcs)), usedIn: make(map[*nir.Variable]*nir.Func, len(s.Vars))}
	n.funcs, n.vars = make([]*nir.Func, 0, len(s.Funcs)), make([]*nir.Variable, 0, len(s.Vars))
	for _, e := range s.Entries {
		n.addRoot(e.Func, nil)
		for _, arg := range e.Args {
			n.addVar(arg.Var, nil)
		}
	}
	if len(s.Entries) == 0 {
		n.addExports(s)
	}
	for nextFunc, nextVar := 0, 0; nextFunc < len(n.funcs) || nextVar < len(n.vars); {
		for ; nextFunc < len(n.funcs); nextFunc++ {
			n.scanFunc(n.funcs[nextFunc])
		}
		for ; nextVar < len(n.vars); nextVar++ {
			n.scanVar(n.vars[nextVar])
		}
	}
	return n
}

func (n *needs) addExports(s *nir.Shader) {
	for _, f := range s.Funcs {
		if isExported(f.Linkage) {
			n.addRoot(f, nil)
		}
	}
	for _, v := range s.Vars {
		if isExported(v.Linkage) {
			n.addVar(v, nil)
		}
	}
}

func (n *needs) lacksFunc(f *nir.Func) bool {
	_, ok := n.userOf[f]
	return !ok
}

func (n *needs) lacksVar(v *nir.Variable) bool {
	_, ok := n.usedIn[v]
	return !ok
}

func (n *needs) addRoot(f, user *nir.Func) {
	n.roots = append(n.roots, f)
	n.addFunc(f, user)
}

func (n *needs) addFunc(f, user *nir.Func) {
	if n.lacksFunc(f) {
		n.funcs = append(n.funcs, f)
		n.userOf[f] = user
	}
}

func (n *needs) addVar(v *nir.Variable, user *nir.Func) {
	if v.Mode != nir.ModeFunction && n.lacksVar(v) {
		n.vars = append(n.vars, v)
		n.usedIn[v] = user
	}
}

func (n *needs) scanFunc(f *nir.Func) {
	for v := range f.Values() {
		switch op := v.Op(); {
		case op == nir.DerefVar:
			n.addVar(v.Var(), f)
		case op == nir.Call:
			n.addFunc(v.Callee(), f)
		case op == nir.LoadPrintfBuffer:
			n.writesPrintfBuffer = true
		case op.IsIntrinsic() && op != nir.LoadDeref && op != nir.StoreDeref:
			n.scanIndices(v)
		}
	}
}

func (n *needs) scanIndices(v nir.Value) {
	if callee := v.Callee(); callee != nil {
		n.addRoot(callee, v.Func())
	}
	if variable := v.Var(); variable != nil {
		n.addVar(variable, v.Func())
	}
	if info := v.PrintfInfo(); info != nil {
		if n.printfs == nil {
			n.printfs = map[*printf.Info]bool{}
		}
		n.printfs[info] = true
	}
}

func (n *needs) scanVar(v *nir.Variable) {
	if v.Init == nil {
		return
	}
	for _, r := range v.Init.Relocs {
		if r.Func != nil {
			n.addRoot(r.Func, n.usedIn[v])
		} else {
			n.addVar(r.Var, n.usedIn[v])
		}
	}
}

// RemoveUnused deletes the functions, variables and printf formats that the shader does not need.
func RemoveUnused(j *job.Job) error {
	s := j.Shader
	n, formats := needsOf(s), len(s.Printfs)
	s.Funcs, s.Vars = slices.DeleteFunc(s.Funcs, n.lacksFunc), slices.DeleteFunc(s.Vars, n.lacksVar)
	if !n.writesPrintfBuffer { // else the code has the formats' numbers in it
		s.Printfs = slices.DeleteFunc(s.Printfs, func(info *printf.Info) bool { return !n.printfs[info] })
	}
	for _, f := range s.Funcs {
		if len(s.Printfs) < formats || slices.ContainsFunc(f.Callees(), n.lacksFunc) || slices.ContainsFunc(f.Globals(), n.lacksVar) {
			f.ForgetUnused()
		}
	}
	return nil
}
