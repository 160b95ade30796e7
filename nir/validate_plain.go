package nir

// plainlyValid vouches for the commonest instructions in their commonest forms, several times
// faster than the rules can: loading the binary form is mostly validation. It only ever accepts.
// What it does not vouch for is left to the rules, and a test holds it to them.
func (c *validator) plainlyValid(f *Func, id uint32) bool {
	in := &f.instrs[id]
	info, words := &ops[in.op], f.words[in.args:]
	counted := int(in.nsrc) == len(info.srcs) || (in.op == Call || in.op == Return) && in.nsrc != manySrcs
	if !counted || in.flags&^info.flags != 0 || in.flags&roundingModes != 0 {
		return false
	}
	if info.kind == kindALU {
		return in.op != Vec && len(info.indices) == 0 && c.plainALU(f, id, words[:in.nsrc])
	}
	for _, src := range words[:in.nsrc] {
		if src&swizzledBit != 0 || !c.precedes(f, src, id) {
			return false
		}
	}
	switch in.op {
	case LoadDeref:
		return f.plainAccess(words[0], in.shape, words[1:3])
	case StoreDeref:
		return in.shape == Shape{} && f.plainAccess(words[0], f.instrs[words[1]].shape, words[2:4])
	case DerefVar:
		return in.shape == f.pointerShape() && f.plainLocal(words[:3])
	case DerefCast:
		return in.shape == f.pointerShape() && f.instrs[words[0]].shape == in.shape && Mode(words[1]).single() && words[2] != 0
	case DerefPtrAsArray:
		return in.shape == f.pointerShape() && f.instrs[words[1]].shape == in.shape && f.plainStep(words[0], words[2:4])
	case Const:
		return in.shape.valid()
	case LoadParam:
		return words[0] < uint32(len(f.Params)) && f.Params[words[0]].Type.shape == in.shape
	case Call:
		return c.plainCall(f, in, words[:in.nsrc+1])
	case Jump:
		return in.shape == Shape{}
	case Branch:
		return in.shape == Shape{} && f.instrs[words[0]].shape == Shape{1, 1}
	case Return:
		return in.shape == Shape{} && (in.nsrc == 0 && f.Result == nil || in.nsrc == 1 && f.Result != nil && f.instrs[words[0]].shape == f.Result.shape)
	}
	return false
}

// precedes reports whether src is neither removed nor replaced, and dominates its user.
func (c *validator) precedes(f *Func, src, user uint32) bool {
	from, to := f.instrs[src].block, f.instrs[user].block
	if from == to {
		return c.place[src]-1 < c.place[user]-1
	}
	return c.place[src] != 0 && c.flow.graph.Dominates(int32(from), int32(to))
}

// plainAccess takes the words of the indices access and align.
func (f *Func) plainAccess(deref uint32, shape Shape, indices []uint32) bool {
	t := Value{f: f, id: deref}.pointee()
	return t != nil && t.shape == shape && shape.bits != 0 && accessEnum.valid(indices[0]) && checkAlign(indices[1]) == nil
}

// plainStep takes the words of the indices mode and type, which must be those of the parent.
func (f *Func) plainStep(parent uint32, indices []uint32) bool {
	return indices[1] != 0 && Value{f: f, id: parent}.isDerefOf(Mode(indices[0]), f.typeAt(indices[1]))
}

// plainLocal takes the words of the indices mode, type and var.
func (f *Func) plainLocal(indices []uint32) bool {
	return Mode(indices[0]) == ModeFunction && indices[2]&1 != 0 && f.decodeType(indices[1]) == f.decodeVar(indices[2]).Type
}

func (c *validator) plainCall(f *Func, in *instr, words []uint32) bool {
	callee := f.decodeFunc(words[in.nsrc])
	if callee == nil || len(callee.Params) != int(in.nsrc) || in.shape != callee.resultShape() {
		return false
	}
	for i, param := range callee.Params {
		if param.Type == nil || param.Type.IsAggregate() || param.Type.shape != f.instrs[words[i]].shape {
			return false
		}
	}
	return c.members == nil || c.members.funcs[callee]
}

func (c *validator) plainALU(f *Func, id uint32, srcs []uint32) bool {
	in := &f.instrs[id]
	info, bound := &ops[in.op], binding{pointerBits: f.pointerBits}
	for i, src := range srcs {
		view := swizzled{id: src}
		if src&swizzledBit != 0 {
			view = f.swizzles[src&^swizzledBit]
		}
		shape := f.instrs[view.id].shape
		for lane := range view.lanes {
			if uint8(view.swizzle>>(4*lane)&15) >= shape.lanes {
				return false
			}
		}
		if view.lanes != 0 {
			shape.lanes = view.lanes
		}
		if !c.precedes(f, view.id, id) || !bound.match(info.srcs[i], shape) {
			return false
		}
	}
	return bound.match(info.result, in.shape)
}
