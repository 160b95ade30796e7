package exec

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// A function has one set of registers and variables, as a work-item is never in it twice.
type function struct {
	*nir.Func
	entry    *segment
	segments []*segment // in the order in which they should run
	params   [][]reg
	// link holds the call site from which each work-item came. It is 0 for those that are not in
	// the function, or that started in it.
	link reg

	symbol    symbol // set if its address is taken
	converges bool   // it has a gate, or calls a function that does
	visited   bool
}

// A symbol names a function in a way that separately compiled kernels agree on.
type symbol struct {
	name    string
	ordinal int // among functions of that name, from 1
}

func callHandlers(t *handlerTable) {
	t[nir.LoadParam] = func(d *decoder, v nir.Value) { d.define(v, d.fn.params[v.Param()]...) }
	t[nir.Call] = decodeCall
	t[nir.CallIndirect] = decodeCallIndirect
	t[nir.Return] = decodeReturn
	t[nir.FuncAddress] = func(d *decoder, v nir.Value) {
		fn := d.pointTo(v.Callee())
		d.define(v, d.bound(func(r *run) (uint64, error) { return r.globals.codeAddress(fn.symbol), nil }))
	}
}

// function returns the decoded form of f, whose body is filled in later.
func (d *decoder) function(f *nir.Func) *function {
	if fn := d.k.functions[f]; fn != nil {
		return fn
	}
	if !f.HasBody() {
		d.unresolved(f)
	}
	fn := &function{Func: f, entry: new(segment), link: d.lasting()}
	for _, p := range f.Params {
		fn.params = append(fn.params, d.several(p.Type.Shape().Lanes(), d.lasting))
	}
	d.k.functions[f] = fn
	d.found = append(d.found, fn)
	return fn
}

func resultShape(f *nir.Func) nir.Shape {
	if f.Result == nil {
		return nir.Shape{}
	}
	return f.Result.Shape()
}

// pointTo is [decoder.function] for one whose address is taken.
func (d *decoder) pointTo(f *nir.Func) *function {
	fn := d.function(f)
	if fn.symbol.ordinal == 0 {
		if d.namesakes == nil {
			d.namesakes = map[string]int{}
		}
		d.namesakes[f.Name]++
		fn.symbol = symbol{f.Name, d.namesakes[f.Name]}
		d.k.pointedTo = append(d.k.pointedTo, fn)
	}
	return fn
}

// A callSite is where work-items leave a function for another, and come back.
type callSite struct {
	args   [][]reg
	result []reg
	back   *segment
	link   uint64 // its place among the kernel's call sites, from 1
}

func (c *callSite) call(w *worker, fn *function, on items) error {
	link := w.col(fn.link)
	for _, i := range on {
		if link[i] != 0 || fn == w.fn {
			return w.fault(i, "it calls %q recursively", fn.Name)
		}
		link[i] = c.link
	}
	for n, arg := range c.args {
		w.copyLanes(fn.params[n], arg, on)
	}
	w.send(fn.entry, on)
	return nil
}

func (w *worker) copyLanes(to, from []reg, on items) {
	for lane := range to {
		w.move([]move{{to[lane], from[lane]}}, on)
	}
}

// callSite decodes a call of callee whose arguments start at v's source first.
func (d *decoder) callSite(v nir.Value, first int, callee *function, enter func(*worker, *callSite, items) error) {
	site := new(callSite)
	for i := first; i < v.NumSrcs(); i++ {
		site.args = append(site.args, d.lanes(v.Src(i)))
	}
	site.result = d.define(v, d.several(v.Lanes(), d.lasting)...)
	d.cut() // so that the call can be a gate
	d.segment.calls = callee
	site.back = new(segment)
	d.k.callSites = append(d.k.callSites, site)
	site.link = uint64(len(d.k.callSites))
	d.interrupt(site.back, func(w *worker, on items) error { return enter(w, site, on) })
	d.stretch++
}

func decodeCall(d *decoder, v nir.Value) {
	fn := d.function(d.definition(v.Callee()))
	d.callSite(v, 0, fn, func(w *worker, site *callSite, on items) error { return site.call(w, fn, on) })
}

func decodeCallIndirect(d *decoder, v nir.Value) {
	address := d.src(v, 0)
	var shapes []nir.Shape
	for i := 1; i < v.NumSrcs(); i++ {
		shapes = append(shapes, v.Src(i).Shape())
	}
	fits := func(p nir.Param, s nir.Shape) bool { return p.Type.Shape() == s }
	d.callSite(v, 1, &d.anyFunction, func(w *worker, site *callSite, on items) error {
		return w.fanOut(on, w.col(address), func(address uint64, on items) error {
			fn := w.run.code[address]
			if fn == nil {
				return w.fault(on[0], "it calls the address %#x, where there is no function", address)
			}
			if resultShape(fn.Func) != v.Shape() || !slices.EqualFunc(fn.Params, shapes, fits) {
				return w.fault(on[0], "it calls %q through a pointer of another type", fn.Name)
			}
			return site.call(w, fn, on)
		})
	})
}

func decodeReturn(d *decoder, v nir.Value) {
	link := d.fn.link
	var result []reg
	if v.NumSrcs() > 0 {
		result = d.lanes(v.Src(0))
	}
	d.emit(func(w *worker, on items) error {
		links := w.col(link)
		return w.fanOut(on, links, func(from uint64, on items) error {
			if from == 0 {
				w.recycle(on) // they are done
				return nil
			}
			for _, i := range on {
				links[i] = 0
			}
			site := w.run.callSites[from-1]
			w.copyLanes(site.result, result, on)
			w.send(site.back, on)
			return nil
		})
	})
}
