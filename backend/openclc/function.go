package openclc

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A signature is how C declares a function.
type signature struct {
	name   string
	params []ctype
	result ctype // of no class if there is none
}

// A body is a function that is being written.
type body struct {
	*file
	fn    *nir.Func
	scope *namespace
	// result is the type that it returns.
	result ctype
	params []expr
	// args has the value of each argument of a kernel that is no aggregate.
	args map[*nir.Variable]expr
	// places has a pointer to each variable that is declared here, arguments included.
	places map[*nir.Variable]expr

	schedule
	valueTypes []ctype  // by value id
	valueNames []string // by value id, of those that have a variable
	numNamed   int
	depth      int  // of the present line
	converged  bool // the whole work-group gets to the present line together
}

func (f *file) newBody(fn *nir.Func, name string) *body {
	f.in, f.at = name, nir.Value{}
	// A name that is given out later could be hidden by one of this function's, so none is.
	for v := range fn.Values() {
		if v.Op() == nir.DerefVar && isProgramScope(v.Var()) {
			f.at = v
			f.programVariable(v.Var())
		}
	}
	f.at = nir.Value{}
	return &body{file: f, fn: fn, scope: newNamespace(f.names), args: map[*nir.Variable]expr{}, places: map[*nir.Variable]expr{}}
}

// signatureOf gives a pointer parameter the type that the function first uses it as.
func (f *file) signatureOf(fn *nir.Func, name string) *signature {
	pointees := make([]*nir.Type, len(fn.Params))
	for v := range fn.Values() {
		if v.Op() == nir.DerefCast && v.Src(0).Op() == nir.LoadParam && pointees[v.Src(0).Param()] == nil {
			pointees[v.Src(0).Param()] = v.Type()
		}
	}
	s := &signature{name: name}
	for i, param := range fn.Params {
		s.params = append(s.params, f.passed(param.Type, pointees[i]))
	}
	if fn.Result != nil {
		s.result = f.passed(fn.Result, nil)
	}
	if s.result.class == handle {
		f.refuse("a function that returns an image or a sampler")
	}
	f.signatures[fn] = s
	return s
}

// head returns a function's result type, name and parameters.
func (f *file) head(s *signature, params []string) string {
	result, list := "void", "void"
	if s.result.class != unknown {
		result = f.spell(s.result)
	}
	if len(params) > 0 {
		list = strings.Join(params, ", ")
	}
	return declaration(result, s.name) + "(" + list + ")"
}

// writeFunction writes a function that is no kernel. It is static unless it has a symbol.
func (f *file) writeFunction(fn *nir.Func, symbol string) {
	var qualifiers string
	if symbol == "" {
		qualifiers, symbol = "static ", f.names.claim("function", fn.Name)
	}
	w := f.newBody(fn, fn.Name)
	s := f.signatureOf(fn, symbol)
	w.result = s.result
	var params []string
	for i, t := range s.params {
		w.params = append(w.params, atom(w.scope.claim("param", cmp.Or(fn.Params[i].Name, "param"+strconv.Itoa(i))), t))
		params = append(params, declaration(f.spell(t), w.params[i].text))
	}
	fmt.Fprintf(&f.code, "\n%s%s\n", qualifiers, f.head(s, params))
	w.writeBody(false)
}

func (f *file) writeKernel(e *nir.Entry, symbol string) {
	w := f.newBody(e.Func, e.Name)
	var params []string
	for i, arg := range e.Args {
		params = append(params, w.declareArg(arg, cmp.Or(arg.Var.Name, "arg"+strconv.Itoa(i))))
	}
	f.code.WriteString("\n")
	if symbol != e.Name {
		fmt.Fprintf(&f.code, "// The module calls this kernel %s.\n", stringLiteral(e.Name))
	}
	fmt.Fprintf(&f.code, "%skernel %s\n", f.attributes(e), f.head(&signature{name: symbol}, params))
	w.writeBody(true)
}

// isTypeHint reports whether a module's string is a type that vec_type_hint takes.
func isTypeHint(hint string) bool {
	scalar := strings.TrimRight(hint, digits)
	return slices.Contains([]string{"char", "short", "int", "long", "half", "float", "double"}, scalar) &&
		slices.Contains([]string{"", "2", "3", "4", "8", "16"}, hint[len(scalar):])
}

func (f *file) attributes(e *nir.Entry) string {
	var lines strings.Builder
	add := func(attribute string) { lines.WriteString("__attribute__((" + attribute + "))\n") }
	addSize := func(name string, size [3]uint32) {
		if min(size[0], size[1], size[2]) > 0 {
			add(fmt.Sprintf("%s(%d, %d, %d)", name, size[0], size[1], size[2]))
		}
	}
	addSize("reqd_work_group_size", e.WorkgroupSize)
	addSize("work_group_size_hint", e.WorkgroupSizeHint)
	switch hint := e.VecTypeHint; {
	case !isTypeHint(hint), strings.HasPrefix(hint, "half") && !f.half, strings.HasPrefix(hint, "double") && !f.has[fp64]:
	case strings.HasPrefix(hint, "half"):
		f.need(fp16)
		fallthrough
	default:
		add("vec_type_hint(" + hint + ")")
	}
	if e.SubgroupSize != 0 {
		f.need(requiredSubgroupSize)
		add(fmt.Sprintf("intel_reqd_sub_group_size(%d)", e.SubgroupSize))
	}
	if e.SubgroupsPerWorkgroup != 0 {
		f.refuse("a required number of sub-groups")
	}
	return lines.String()
}

// declareArg returns the parameter for an argument, which has the size and the layout that the host passes.
func (w *body) declareArg(arg nir.Arg, name string) string {
	v := arg.Var
	name = w.scope.claim("arg", name)
	place := func(pointee string) { w.places[v] = expr{text: name, typ: w.pointerTo(v.Mode, pointee), place: true} }
	if v.Type.IsAggregate() {
		typ := w.layoutOf(v.Type).base
		if v.Type.Kind() != nir.KindStruct || typ == "" {
			size := max(v.Type.Size(), 1)
			typ = w.blockName(size, commonAlign(size, v.Alignment()))
		}
		place(typ)
		return declaration(typ, name)
	}
	t := w.passed(v.Type, arg.Pointee)
	switch {
	case t.class == truth:
		t = w.stored(v.Type)
	case t.class == pointer && t.space&(nir.ModeFunction|nir.ModeGeneric) != 0:
		w.refuse(fmt.Sprintf("the argument %q, which points to %s memory", v.Name, spaceName(t.space)))
	case t.class != handle && v.Type.Scalar().Kind() == nir.KindOpaque:
		w.refuseOpaque(v.Type.Scalar().Name())
	}
	w.args[v] = atom(name, t)
	place("void")
	if t.class == pointer && v.Access&nir.AccessRestrict != 0 {
		return w.spell(t) + "restrict " + name
	}
	return declaration(w.spell(t), name)
}

// refuseOpaque refuses an argument that is a pipe, a queue or the like.
func (w *body) refuseOpaque(name string) {
	switch {
	case strings.HasPrefix(name, "pipe"):
		w.need(pipes)
	case strings.HasPrefix(name, "queue"):
		w.need(deviceEnqueue)
	}
	w.fail(nir.ErrUnsupported, fmt.Sprintf("no OpenCL C is written for an argument of type %q", name))
}

func (w *body) writeBody(isKernel bool) {
	w.code.WriteString("{\n")
	w.depth = 1
	w.converged = isKernel
	if forbidsContraction(w.fn) {
		w.line("#pragma OPENCL FP_CONTRACT OFF")
	}
	start := w.code.Len()
	for v := range w.fn.Values() {
		w.at = v
		if v.Op() == nir.DerefVar {
			w.declareLocal(v.Var(), isKernel)
		}
	}
	if w.err != nil {
		return
	}
	w.inferTypes()
	w.schedule = w.newSchedule()
	w.valueNames = make([]string, w.fn.ValueBound())
	for _, v := range w.hoisted {
		w.at = v
		w.line(declaration(w.spell(w.valueTypes[v.ID()]), w.nameValue(v)) + ";")
	}
	if w.code.Len() > start {
		w.code.WriteString("\n")
	}
	w.writeControlFlow()
	w.code.WriteString("}\n")
}

// forbidsContraction reports whether fn has a sum or a product that must be rounded on its own.
func forbidsContraction(fn *nir.Func) bool {
	for v := range fn.Values() {
		if op := v.Op(); (op == nir.FAdd || op == nir.FSub || op == nir.FMul) && !v.Flags().MayContract() {
			return true
		}
	}
	return false
}

// declareLocal declares a variable in the function, unless it is declared already or lies outside.
func (w *body) declareLocal(v *nir.Variable, isKernel bool) {
	if _, declared := w.places[v]; declared || isProgramScope(v) {
		return
	}
	switch {
	case v.Linkage == nir.Import:
		w.fail(nir.ErrInvalid, fmt.Sprintf("unresolved variable %q", v.Name))
	case v.Mode != nir.ModeFunction && (!isKernelScope(v) || !isKernel):
		w.refuse(fmt.Sprintf("the %s variable %q here", v.Mode, v.Name))
	case v.Mode == nir.ModeShared && v.Init != nil:
		w.refuse(fmt.Sprintf("a first content for the local variable %q", v.Name))
	}
	// Compilers name a kernel's local array "kernel.array".
	as := variable{name: w.scope.claim("variable", strings.TrimPrefix(v.Name, w.in+".")), typ: w.declaredType(v)}
	text := w.declareVariable(v, as)
	if v.Mode == nir.ModeShared {
		text = "local " + text
	}
	if v.Init != nil && w.err == nil {
		text += " = " + w.newInitializer(v).text(as.typ, 0)
	}
	w.line(text + ";")
	w.places[v] = w.placeOf(v, as)
}

func (w *body) placeOf(v *nir.Variable, as variable) expr {
	return expr{text: as.name, typ: w.pointerTo(v.Mode, w.pointeeName(as.typ)), place: true}
}

// line writes one line at the present depth.
func (w *body) line(text string) {
	for range w.depth {
		w.code.WriteByte('\t')
	}
	w.code.WriteString(text)
	w.code.WriteByte('\n')
}
