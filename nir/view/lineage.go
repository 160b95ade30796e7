package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A snapshot is what is remembered of a function in order to know its instructions again after a
// pass. Each instruction has a lineage, a number that it keeps from column to column.
//
// Ids serve for that until a pass renumbers them, as [nir.Func.Compact] does. Across such a pass
// instructions are paired by what they do and what they use, which can be wrong among look-alikes.
type snapshot struct {
	instrs []record
	byID   []int // the place in instrs, plus 1
}

type record struct {
	id      int
	look    string // the op, shape and constant operands
	op      nir.Op
	callee  *nir.Func // of a call
	srcs    []int     // places, or -1 for a removed source
	lineage int       // 0 until it is known
	isNew   bool
}

func takeSnapshot(f *nir.Func) *snapshot {
	s := &snapshot{byID: make([]int, f.ValueBound())}
	for v := range f.Values() {
		s.instrs = append(s.instrs, record{id: v.ID(), look: look(v), op: v.Op()})
		s.byID[v.ID()] = len(s.instrs)
		if v.Op() == nir.Call {
			s.find(v.ID()).callee = v.Callee()
		}
	}
	for i := range s.instrs {
		for _, src := range f.Value(s.instrs[i].id).Srcs() {
			if src.Op() == nir.Mov { // the next pass may well look through it
				src = src.Src(0)
			}
			s.instrs[i].srcs = append(s.instrs[i].srcs, s.byID[src.ID()]-1)
		}
	}
	return s
}

func look(v nir.Value) string {
	var out strings.Builder
	fmt.Fprint(&out, v.Op(), " ", v.Shape())
	for i := 0; v.Op() == nir.Const && i < v.Lanes(); i++ {
		fmt.Fprint(&out, " ", v.ConstLane(i))
	}
	for index := range v.Indices() {
		// Linking and inlining put copies in the place of functions and variables, so these go by name.
		fmt.Fprintf(&out, " %d %s %p ", index.Number, index.Text, index.Printf)
		switch {
		case index.Func != nil:
			out.WriteString(index.Func.Name)
		case index.Var != nil:
			out.WriteString(index.Var.Name)
		case index.Type != nil:
			out.WriteString(index.Type.String())
		}
	}
	return out.String()
}

func (s *snapshot) find(id int) *record {
	if id >= len(s.byID) || s.byID[id] == 0 {
		return nil
	}
	return &s.instrs[s.byID[id]-1]
}

// keepsIDs reports whether every id that both snapshots have stands for the same instruction.
func (s *snapshot) keepsIDs(old *snapshot) bool {
	return len(s.byID) >= len(old.byID) && !slices.ContainsFunc(s.instrs, func(r record) bool {
		was := old.find(r.id)
		return r.id < len(old.byID) && (was == nil || was.look != r.look)
	})
}

// inheritByID also hands the lineage of an instruction to a new one that has replaced it.
func (s *snapshot) inheritByID(old *snapshot, f *nir.Func) {
	for _, was := range old.instrs {
		if r := s.find(was.id); r != nil {
			r.lineage = was.lineage
		} else if r := s.find(f.Value(was.id).Current().ID()); r != nil && r.id >= len(old.byID) {
			r.lineage = was.lineage
			r.isNew = true
		}
	}
}

// An expansion does to snapshots what inlining has done to functions, so that an instruction is
// known again in its caller.
type expansion struct {
	snapshot
	bodies map[*nir.Func]*snapshot
	skip   map[*nir.Func]bool // those that are still called, or are being expanded
	room   int
}

func expand(old, now *snapshot, bodies map[*nir.Func]*snapshot) *snapshot {
	e := expansion{bodies: bodies, skip: map[*nir.Func]bool{}, room: 4 * len(now.instrs)}
	for _, r := range now.instrs {
		e.skip[r.callee] = true
	}
	e.add(old, 0)
	return &e.snapshot
}

func (e *expansion) add(body *snapshot, depth int) {
	const maxDepth = 32
	places := make([]int, len(body.instrs))
	for i, r := range body.instrs {
		if callee := e.bodies[r.callee]; callee != nil && !e.skip[r.callee] && depth < maxDepth && len(callee.instrs) <= e.room {
			e.room -= len(callee.instrs)
			e.skip[r.callee] = true
			e.add(callee, depth+1)
			e.skip[r.callee] = false
		}
		if depth > 0 && (r.op == nir.Return || r.op == nir.LoadParam) { // these do not outlive inlining
			r.look = ""
		}
		places[i] = len(e.instrs)
		e.instrs = append(e.instrs, r)
	}
	for _, place := range places {
		r := &e.instrs[place]
		r.srcs = each(r.srcs, func(src int) int {
			if src < 0 {
				return src
			}
			return places[src]
		})
	}
}

// A pairing matches the instructions of two snapshots by their looks.
type pairing struct {
	old, now *snapshot
	partner  []int  // by place in now: the place in old, plus 1
	taken    []bool // by place in old
}

func (p *pairing) pair(now, old int) {
	if now >= 0 && old >= 0 && p.partner[now] == 0 && !p.taken[old] && p.now.instrs[now].look == p.old.instrs[old].look {
		p.partner[now] = old + 1
		p.taken[old] = true
		p.now.instrs[now].lineage = p.old.instrs[old].lineage
	}
}

// expression names what the instruction at a place computes, as far as its sources' lineages are known.
func (s *snapshot) expression(place int) string {
	r := &s.instrs[place]
	return fmt.Sprint(r.look, each(r.srcs, func(src int) int {
		if src < 0 {
			return 0
		}
		return s.instrs[src].lineage
	}))
}

func (s *snapshot) group(key func(place int) string) map[string][]int {
	groups := map[string][]int{}
	for place := range s.instrs {
		k := key(place)
		groups[k] = append(groups[k], place)
	}
	return groups
}

func (s *snapshot) lookAt(place int) string { return s.instrs[place].look }

// inheritByLook pairs instructions in two sweeps. The first goes forward and is value numbering: it
// pairs those that do the same to sources of the same lineage. The second goes backward, and pairs
// the sources of what is paired. No instruction gets two partners.
func (s *snapshot) inheritByLook(old *snapshot) {
	p := pairing{old, s, make([]int, len(s.instrs)), make([]bool, len(old.instrs))}
	expressions := old.group(old.expression)
	oldLooks := old.group(old.lookAt)
	looks := s.group(s.lookAt)
	for place, r := range s.instrs {
		// Two loads from one address differ, so among such only a lone one is sure.
		key := s.expression(place)
		if same := expressions[key]; len(same) == 1 || len(same) > 0 && r.op.IsPure() {
			p.pair(place, same[0])
			expressions[key] = same[1:]
		}
		// Where none of a look came or went, their order tells.
		if alike := looks[r.look]; len(alike) == len(oldLooks[r.look]) {
			rank, _ := slices.BinarySearch(alike, place)
			p.pair(place, oldLooks[r.look][rank])
		}
	}
	for place, r := range slices.Backward(s.instrs) {
		if p.partner[place] == 0 {
			continue
		}
		oldSrcs := old.instrs[p.partner[place]-1].srcs
		for i := range min(len(r.srcs), len(oldSrcs)) {
			p.pair(r.srcs[i], oldSrcs[i])
		}
	}
}
