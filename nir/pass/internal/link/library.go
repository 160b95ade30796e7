package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// A Library gives functions by their linkage names, or nil if it has none of that name.
type Library interface {
	Func(ctx context.Context, name string) (*nir.Func, error)
}

// A mathLibrary needs no corrections, and may have cheaper forms of its functions.
type mathLibrary interface {
	Builtin(name string, marks nir.Builtin) *nir.Func
}

// Options say what to link with. The Library and the Cache may be nil.
type Options struct {
	Library      Library
	Cache        *Cache
	KeepBuiltins bool // one of libclc's functions may stay undefined
}

// WithLibrary gives the shader its own copy of each library function that it needs.
func WithLibrary(j *job.Job, o Options) error {
	s := j.Shader
	if !slices.ContainsFunc(s.Funcs, isDeclaration) && !slices.ContainsFunc(s.Vars, isImported) {
		return nil
	}
	if err := bindSymbols(s); err != nil {
		return err
	}
	if o.Cache == nil {
		o.Cache = new(Cache)
	}
	im := importer{ownVars: true, define: func(f *nir.Func) (*nir.Func, error) {
		if f.HasBody() {
			return f, nil
		}
		if library, ok := o.Library.(mathLibrary); ok {
			return cmp.Or(library.Builtin(f.Name, f.Builtin), f), nil
		}
		return o.Cache.optimized(j, f, o.Library)
	}}

	n, copies := needsOf(s), map[*nir.Func]*nir.Func{}
	for _, f := range n.funcs {
		if isDeclaration(f) {
			im.user = n.userOf[f]
			copies[f] = im.function(f)
		}
	}
	if err := im.finish(); err != nil {
		return err
	}
	if err := errors.Join(checkDefined(im.undefined, o.KeepBuiltins), checkVarsDefined(n, &im)); err != nil {
		return err
	}
	if _, ok := o.Library.(mathLibrary); !ok {
		padTables(&im)
	}
	substitute(s, copies)
	return nil
}

// padTables mends the shader's copies of libclc's tables.
func padTables(im *importer) {
	for _, table := range im.vars {
		if !clc.PadTable(table) {
			continue
		}
		for _, f := range im.funcs {
			castToOldTypes(f)
		}
	}
}

func isDeclaration(f *nir.Func) bool { return !f.HasBody() }

func isImported(v *nir.Variable) bool { return v.Linkage == nir.Import }

func sameVar(v *nir.Variable) *nir.Variable { return v }

// substitute replaces functions of s by others, and lists what those refer to.
func substitute(s *nir.Shader, with map[*nir.Func]*nir.Func) {
	function := func(f *nir.Func) *nir.Func {
		if other := with[f]; other != nil {
			return other
		}
		return f
	}
	s.Funcs = slices.DeleteFunc(s.Funcs, func(f *nir.Func) bool { return with[f] != nil })
	for _, f := range s.Funcs {
		f.Relink(function, sameVar)
	}
	for _, v := range s.Vars {
		relocate(v, function, sameVar)
	}
	s.Collect()
}

// A reference is a declaration and a function that uses it.
type reference struct{ to, from *nir.Func }

func checkDefined(undefined []reference, keepBuiltins bool) error {
	for _, ref := range undefined {
		signature, mangled := clc.Demangle(ref.to.Name)
		switch builtin := mangled && clc.Exports(signature); {
		case !builtin:
			return unresolved("function", ref.to.Name, ref.from, "")
		case !keepBuiltins:
			return unresolved("function", ref.to.Name, ref.from, "; the math library should define it")
		}
	}
	return nil
}

func checkVarsDefined(n *needs, im *importer) error {
	if i := slices.IndexFunc(n.vars, isImported); i >= 0 {
		return unresolved("variable", n.vars[i].Name, n.usedIn[n.vars[i]], "")
	}
	if i := slices.IndexFunc(im.vars, isImported); i >= 0 {
		return unresolved("variable", im.vars[i].Name, nil, ", used by the library")
	}
	return nil
}

func unresolved(kind, symbol string, user *nir.Func, hint string) error {
	if user != nil {
		hint = ", used by " + job.NameOf(user) + hint
	}
	return fmt.Errorf("%w: unresolved %s %s%s", nir.ErrInvalid, kind, symbolName(symbol), hint)
}

// symbolName shows a mangled name both ways.
func symbolName(symbol string) string {
	if readable := clc.Readable(symbol); readable != symbol {
		return fmt.Sprintf("%q (%q)", readable, symbol)
	}
	return strconv.Quote(symbol)
}

// An importer copies functions that are shared, and all that they refer to. The copies are
// internal, so that no later linking confuses them with a user's functions of the same names.
type importer struct {
	// define returns the function to copy in place of f, which is a declaration if there is no definition.
	define  func(f *nir.Func) (*nir.Func, error)
	ownVars bool // copy the variables too

	funcs     []*nir.Func // the copies, in order
	vars      []*nir.Variable
	funcCopy  map[*nir.Func]*nir.Func
	varCopy   map[*nir.Variable]*nir.Variable
	user      *nir.Func // that the present reference is in
	undefined []reference
	err       error
}

func (im *importer) function(f *nir.Func) *nir.Func {
	if im.funcCopy[f] != nil || im.err != nil {
		return im.funcCopy[f]
	}
	def, err := im.define(f)
	if err == nil {
		err = matchFuncs(f, def)
	}
	im.err = err
	if err != nil {
		return nil
	}
	if im.funcCopy == nil {
		im.funcCopy = map[*nir.Func]*nir.Func{}
	}
	if im.funcCopy[def] == nil {
		clone := def.Clone()
		if def.HasBody() {
			clone.Linkage = nir.Internal
		} else {
			im.undefined = append(im.undefined, reference{def, im.user})
		}
		im.funcs = append(im.funcs, clone)
		im.funcCopy[def] = clone
	}
	im.funcCopy[f] = im.funcCopy[def]
	return im.funcCopy[f]
}

func (im *importer) variable(v *nir.Variable) *nir.Variable {
	if !im.ownVars {
		return v
	}
	if im.varCopy[v] == nil {
		if im.varCopy == nil {
			im.varCopy = map[*nir.Variable]*nir.Variable{}
		}
		clone := *v
		clone.Placed = false
		if !isImported(v) {
			clone.Linkage = nir.Internal
		}
		im.vars = append(im.vars, &clone)
		im.varCopy[v] = &clone
	}
	return im.varCopy[v]
}

// finish makes the copies refer to copies.
func (im *importer) finish() error {
	for nextFunc, nextVar := 0, 0; nextFunc < len(im.funcs) || nextVar < len(im.vars); {
		for ; nextFunc < len(im.funcs); nextFunc++ {
			im.user = im.funcs[nextFunc]
			im.user.Relink(im.function, im.variable)
		}
		for ; nextVar < len(im.vars); nextVar++ {
			relocate(im.vars[nextVar], im.function, im.variable)
		}
	}
	return im.err
}
