package nir

// InlineCalls replaces calls by copies of the functions called, and does the same to the calls in
// those copies. It asks accept about each call of a definition; the answers must not let it
// recurse. Callees are only read.
//
// It compacts f as [Func.Compact] does, in time proportional to the result. Growth is about how
// many instructions f will gain, and spares the regrowing of its storage.
func (f *Func) InlineCalls(growth int, accept func(callee *Func) bool) {
	if f.HasBody() && rebuild(f, growth, accept) {
		f.Compact()
	}
}

// inliner is the part of a copier that follows calls.
type inliner struct {
	accept   func(*Func) bool
	returns  []returned // of the open frames
	spare    []Variable
	large    map[*Variable]*Variable
	inlined  bool
	deadEnds bool // a callee never returns, so what follows its call is unreachable
}

// A site is the call that a frame replaces. It is zero for the function itself.
type site struct {
	call        uint32 // in the frame below
	pos         uint32
	firstReturn int
	declarer    uint32 // the new block that declares where the returns meet, if one is needed
}

// returned is a new block that is left open where the callee returned, and the result, if any.
type returned struct{ block, value uint32 }

func (c *copier) enter(caller *frame, call Value) bool {
	callee := call.Callee()
	if !callee.HasBody() || !c.accept(callee) {
		return false
	}
	var declarer uint32
	if mayReturnFromLoop(callee) {
		declarer = c.jumpToNewBlock(c.block)
		c.block = c.jumpToNewBlock(declarer)
	} else if callee.blocks[callee.firstBlock].merge != 0 { // the present block may declare a merge of its own
		c.block = c.jumpToNewBlock(c.block)
	}
	c.inlined = true
	c.push(callee, site{call.id, c.position(caller, call), len(c.returns), declarer})
	return true
}

// mayReturnFromLoop reports whether f may return from inside a declared loop. What follows the call
// would then seem to be inside that loop too, so the call is declared as a loop that runs once.
func mayReturnFromLoop(f *Func) bool {
	exits, hasLoop := 0, false
	for b := range f.Blocks() {
		merge, cont := b.Merge()
		hasLoop = hasLoop || cont.IsValid()
		if b.NumSuccs() == 0 || cont.IsValid() && !merge.IsValid() {
			exits++
		}
	}
	return hasLoop && exits > 1
}

func (c *copier) jumpToNewBlock(from uint32) uint32 {
	b := c.to.NewBlock()
	AtEnd(c.to.block(from)).Jump(b)
	return b.id
}

// argument returns the new id of the innermost call's i'th argument.
func (c *copier) argument(i int) uint32 {
	caller, call := &c.frames[len(c.frames)-2], c.frames[len(c.frames)-1].call
	return caller.values[caller.from.value(call).Src(i).id]
}

func (c *copier) noteReturn(fr *frame, v Value) {
	r := returned{block: c.block}
	if v.NumSrcs() > 0 {
		r.value = fr.values[v.Src(0).id]
	}
	c.returns = append(c.returns, r)
}

// leave joins the returns of the innermost frame, and goes back to its caller.
func (c *copier) leave(fr *frame) {
	returns, result := c.returns[fr.firstReturn:], uint32(0)
	if len(returns) == 1 && returns[0].block == c.block && fr.declarer == 0 {
		result = returns[0].value
	} else {
		result = c.join(returns, fr.from.resultShape())
	}
	if fr.declarer != 0 {
		declarer := c.to.block(fr.declarer)
		declarer.SetMerge(c.to.block(c.block), declarer)
	}
	c.frames = c.frames[:len(c.frames)-1]
	c.frames[len(c.frames)-1].values[fr.call] = result
	c.returns = c.returns[:fr.firstReturn]
	c.top = fr.base
}

func (c *copier) join(returns []returned, shape Shape) (result uint32) {
	to, rest := &c.to, c.to.NewBlock()
	var incoming []Incoming
	for _, r := range returns {
		AtEnd(to.block(r.block)).Jump(rest)
		incoming = append(incoming, Incoming{to.block(r.block), to.value(r.value)})
	}
	c.block = rest.id
	c.deadEnds = c.deadEnds || len(returns) == 0
	switch {
	case shape == Shape{}:
		return 0
	case len(returns) == 1:
		return returns[0].value
	}
	return AtEnd(rest).Phi(shape, incoming...).id
}

// calleeLocal returns the copy of a callee's variable. A large one is copied only once: it is likely
// to stay in memory, and no two calls of a function are under way together.
func (c *copier) calleeLocal(v *Variable) *Variable {
	const maxSmall = 256
	if v.Type.Size() <= maxSmall {
		return c.addLocal(c.cloneLocal(v))
	}
	if c.large[v] == nil {
		if c.large == nil {
			c.large = map[*Variable]*Variable{}
		}
		c.large[v] = c.addLocal(c.cloneLocal(v))
	}
	return c.large[v]
}

func (c *copier) cloneLocal(v *Variable) *Variable {
	if len(c.spare) == 0 {
		c.spare = make([]Variable, min(4+len(c.to.locals), 1024))
	}
	clone := &c.spare[0]
	*clone = *v
	c.spare = c.spare[1:]
	return clone
}
