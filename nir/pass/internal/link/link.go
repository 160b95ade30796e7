// Package link joins shaders and libraries, inlines calls, and removes what nothing reaches.
package link

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// Shaders joins shaders into one, resolving what each imports against what the others export.
func Shaders(shaders ...*nir.Shader) (*nir.Shader, error) {
	if len(shaders) == 0 {
		return nil, fmt.Errorf("%w: there is no shader to link", nir.ErrInvalid)
	}
	all := shaders[0]
	for _, s := range shaders[1:] {
		if err := checkLinkable(all, s); err != nil {
			return nil, err
		}
		all.SetFloatMode(all.FloatMode() | s.FloatMode())
		all.Entries = append(all.Entries, s.Entries...)
		all.Funcs = append(all.Funcs, s.Funcs...)
		all.Vars = append(all.Vars, s.Vars...)
		all.Printfs = append(all.Printfs, s.Printfs...)
	}
	if err := bindSymbols(all); err != nil {
		return nil, err
	}
	if len(shaders) > 1 {
		return all, mergeEntries(all)
	}
	return all, nil
}

func checkLinkable(first, s *nir.Shader) error {
	switch {
	case s.PointerBits != first.PointerBits:
		return fmt.Errorf("%w: modules with %d-bit and %d-bit pointers cannot be linked", nir.ErrInvalid, first.PointerBits, s.PointerBits)
	case s.Addresses != first.Addresses:
		return fmt.Errorf("%w: shaders with different address formats cannot be linked", nir.ErrInvalid)
	case s.FloatControls != first.FloatControls: // each has been translated for its own
		return fmt.Errorf("%w: modules with the float controls %s and %s cannot be linked", nir.ErrUnsupported, first.FloatControls, s.FloatControls)
	case len(first.Printfs) > 0 && len(s.Printfs) > 0 && needsOf(s).writesPrintfBuffer:
		return fmt.Errorf("%w: printf has been lowered, so its formats cannot be renumbered; link first", nir.ErrUnsupported)
	}
	return nil
}

// mergeEntries keeps one of several entry points that have the same name and run the same LinkOnce function.
func mergeEntries(s *nir.Shader) (err error) {
	seen := make(map[string]*nir.Entry, len(s.Entries))
	s.Entries = slices.DeleteFunc(s.Entries, func(e *nir.Entry) bool {
		first := seen[e.Name]
		if first == nil {
			seen[e.Name] = e
		} else if linkOnceBody(e) == nil || linkOnceBody(e) != linkOnceBody(first) {
			err = fmt.Errorf("%w: the kernel %q is defined twice", nir.ErrInvalid, e.Name)
		}
		return first != nil
	})
	return err
}

// linkOnceBody returns the LinkOnce function that an entry point is a wrapper of, or nil.
func linkOnceBody(e *nir.Entry) *nir.Func {
	f := e.Func
	for range 2 { // the front end adds one wrapper, and some compilers another
		if f.Linkage == nir.LinkOnce || len(f.Callees()) != 1 {
			break
		}
		f = f.Callees()[0]
	}
	if f.Linkage != nir.LinkOnce {
		return nil
	}
	return f
}

// A symbolTable picks, for each name, the function or variable that all others of that name stand for.
type symbolTable[T comparable] struct {
	describe func(T) (string, nir.Linkage)
	synonym  func(name string) string // if set, the name to look under for what nothing defines
	chosen   map[string]T
}

// strength orders the linkages by which prevails.
var strength = [...]int{nir.Import: 1, nir.LinkOnce: 2, nir.Export: 3}

// choose fills the table, and checks with match that each symbol may stand for the chosen one.
func (t *symbolTable[T]) choose(symbols []T, match func(symbol, chosen T) error) error {
	t.chosen = map[string]T{}
	for _, symbol := range symbols {
		name, linkage := t.describe(symbol)
		if linkage == nir.Internal {
			continue
		}
		rivalLinkage := nir.Internal
		if rival, ok := t.chosen[name]; ok {
			_, rivalLinkage = t.describe(rival)
		}
		if linkage == nir.Export && rivalLinkage == nir.Export {
			return fmt.Errorf("%w: %s is defined twice", nir.ErrInvalid, symbolName(name))
		}
		if strength[linkage] > strength[rivalLinkage] {
			t.chosen[name] = symbol
		}
	}
	t.chooseSynonyms()
	for _, symbol := range symbols {
		if t.loses(symbol) {
			if err := match(symbol, t.resolve(symbol)); err != nil {
				return err
			}
		}
	}
	return nil
}

// chooseSynonyms lets each name that is only imported stand for the definition of its synonym, if there is one.
func (t *symbolTable[T]) chooseSynonyms() {
	if t.synonym == nil {
		return
	}
	for name := range t.chosen {
		if other := t.synonym(name); !t.defines(name) && t.defines(other) {
			t.chosen[name] = t.chosen[other]
		}
	}
}

func (t *symbolTable[T]) defines(name string) bool {
	symbol, ok := t.chosen[name]
	if !ok {
		return false
	}
	_, linkage := t.describe(symbol)
	return linkage != nir.Import
}

// otherKernelName returns the other name of a kernel as a function. Since version 21 clang exports
// and calls it with a prefix, and before that under its own name.
func otherKernelName(name string) string {
	const prefix = "__clang_ocl_kern_imp_"
	if plain, ok := strings.CutPrefix(name, prefix); ok {
		return plain
	}
	return prefix + name
}

func (t *symbolTable[T]) resolve(symbol T) T {
	if name, linkage := t.describe(symbol); linkage != nir.Internal {
		if chosen, ok := t.chosen[name]; ok {
			return chosen
		}
	}
	return symbol
}

func (t *symbolTable[T]) loses(symbol T) bool { return t.resolve(symbol) != symbol }

// describeFunc keeps the math library's functions out of the program's symbols.
func describeFunc(f *nir.Func) (string, nir.Linkage) {
	if f.Builtin != 0 {
		return f.Name, nir.Internal
	}
	return f.Name, f.Linkage
}

// bindSymbols leaves one function and one variable for each linkage name.
func bindSymbols(s *nir.Shader) error {
	funcs := symbolTable[*nir.Func]{describe: describeFunc, synonym: otherKernelName}
	vars := symbolTable[*nir.Variable]{describe: func(v *nir.Variable) (string, nir.Linkage) { return v.Name, v.Linkage }}
	if err := funcs.choose(s.Funcs, matchFuncs); err != nil {
		return err
	}
	if err := vars.choose(s.Vars, matchVars); err != nil {
		return err
	}
	var uncontracted []*nir.Func
	for _, f := range s.Funcs {
		if f.NoContraction {
			uncontracted = append(uncontracted, funcs.resolve(f))
		}
	}
	s.Funcs, s.Vars = slices.DeleteFunc(s.Funcs, funcs.loses), slices.DeleteFunc(s.Vars, vars.loses)
	for _, e := range s.Entries {
		if funcs.loses(e.Func) { // it reads its own entry point's arguments, so no other can stand for it
			own := e.Func.Clone()
			own.Linkage = nir.Internal
			e.Func = own
			s.Funcs = append(s.Funcs, own)
		}
	}
	for _, f := range s.Funcs {
		retype := slices.ContainsFunc(f.Globals(), vars.loses)
		f.Relink(funcs.resolve, vars.resolve)
		if retype {
			castToOldTypes(f)
		}
	}
	for _, v := range s.Vars {
		relocate(v, funcs.resolve, vars.resolve)
	}
	forbidContraction(uncontracted)
	return nil
}

// forbidContraction extends a kernel's ban on contraction to functions of other modules, and all that
// they call. An instruction that has fast-math flags of its own has said what it allows.
func forbidContraction(pending []*nir.Func) {
	seen := map[*nir.Func]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		f := pending[0]
		if seen[f] {
			continue
		}
		seen[f] = true
		pending = append(pending, f.Callees()...)
		f.NoContraction = f.Linkage == nir.Import || f.Linkage == nir.LinkOnce
		for v := range f.Values() {
			if v.Flags()&nir.FastMath == 0 {
				v.SetFlags(v.Flags() | nir.Exact)
			}
		}
	}
}

// matchFuncs compares what a call depends on: the shapes of values, and where pointers point.
func matchFuncs(declared, defined *nir.Func) error {
	alike := func(t, u *nir.Type) bool {
		if t == nil || u == nil {
			return t == u
		}
		return t.Shape() == u.Shape() && t.Scalar().Kind() == u.Scalar().Kind() && t.Mode() == u.Mode()
	}
	if declared.PointerBits() != defined.PointerBits() {
		return fmt.Errorf("%w: %s is defined with %d-bit pointers, and called with %d-bit ones",
			nir.ErrInvalid, job.NameOf(declared), defined.PointerBits(), declared.PointerBits())
	}
	if !alike(declared.Result, defined.Result) ||
		!slices.EqualFunc(declared.Params, defined.Params, func(p, q nir.Param) bool { return alike(p.Type, q.Type) }) {
		return fmt.Errorf("%w: %s is declared as %s, but also as %s", nir.ErrInvalid, job.NameOf(declared), signatureOf(declared), signatureOf(defined))
	}
	return nil
}

func signatureOf(f *nir.Func) string {
	text := "void ("
	if f.Result != nil {
		text = f.Result.String() + " ("
	}
	for i, p := range f.Params[:min(len(f.Params), 32)] {
		if i > 0 {
			text += ", "
		}
		text += p.Type.String()
	}
	return text + ")"
}

// matchVars lets a declaration have another type, as that of an array of unknown length does, but not a larger one.
func matchVars(declared, defined *nir.Variable) error {
	if declared.Mode != defined.Mode || defined.Linkage != nir.Import && declared.Type.Size() > defined.Type.Size() {
		return fmt.Errorf("%w: the variable %q is declared as %s %s, but also as %s %s",
			nir.ErrInvalid, declared.Name, declared.Mode, declared.Type, defined.Mode, defined.Type)
	}
	defined.Align = max(defined.Align, declared.Align)
	return nil
}

// castToOldTypes mends the derefs of variables that have been replaced by ones of other types.
func castToOldTypes(f *nir.Func) {
	nir.Lower(f, nir.DerefVar, func(b *nir.Builder, v nir.Value) nir.Value {
		if v.Type() == v.Var().Type {
			return v
		}
		return b.DerefCast(b.DerefVar(v.Var()), v.Mode(), v.Type())
	})
}

// relocate is [nir.Func.Relink] for the initializer of a variable.
func relocate(v *nir.Variable, function func(*nir.Func) *nir.Func, variable func(*nir.Variable) *nir.Variable) {
	if v.Init == nil || len(v.Init.Relocs) == 0 {
		return
	}
	v.Init = &nir.Constant{Bytes: v.Init.Bytes, Relocs: slices.Clone(v.Init.Relocs)}
	for i := range v.Init.Relocs {
		if r := &v.Init.Relocs[i]; r.Func != nil {
			r.Func = function(r.Func)
		} else {
			r.Var = variable(r.Var)
		}
	}
}
