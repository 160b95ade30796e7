package structure

import "github.com/spv2nir/spv2nir/nir"

// findLoops finds the natural loops of a reducible graph, the inner ones first, as Tarjan does.
func (s *state) findLoops() {
	found := false
	for rank := s.flow.Len() - 1; rank > 0; rank-- {
		header := s.flow.At(rank)
		// Predecessors come in order, so if there is a back edge the last has one.
		if s.isBackEdge(s.flow.Pred(header, s.flow.NumPreds(header)-1), header) {
			s.collectLoop(header)
			found = true
		}
	}
	if found {
		s.countExits()
	}
}

func (s *state) collectLoop(header nir.Block) {
	id := int32(header.ID())
	s.blocks[id].isHeader = true
	for pred := range s.flow.Preds(header) {
		if s.isBackEdge(pred, header) {
			s.work = append(s.work, int32(pred.ID()))
		}
	}
	for len(s.work) > 0 {
		member := s.outermost(pop(&s.work))
		if member == id {
			continue
		}
		s.blocks[member].within, s.blocks[member].union = id, id
		for pred := range s.flow.Preds(s.f.Block(int(member))) {
			s.work = append(s.work, int32(pred.ID()))
		}
	}
}

// outermost returns the header of the outermost loop found so far around a block, or the block.
func (s *state) outermost(id int32) int32 {
	root := id
	for s.blocks[root].union != 0 {
		root = s.blocks[root].union
	}
	for id != root {
		id, s.blocks[id].union = s.blocks[id].union, root
	}
	return root
}

// countExits counts for each loop the edges that leave it from its own level.
func (s *state) countExits() {
	for b := range s.flow.Order() {
		loop := int32(b.ID())
		if !s.blocks[loop].isHeader {
			loop = s.blocks[loop].within
		}
		for succ := range b.Succs() {
			if int32(succ.ID()) != loop && s.info(succ).within != loop {
				s.blocks[loop].exits++
			}
		}
	}
}

// declaredExit returns the merge block that the source gave to the loop that b heads, or the zero Block.
func (s *state) declaredExit(b nir.Block) nir.Block {
	merge, _ := b.Merge()
	if !s.info(b).isHeader || !merge.IsValid() || int(s.info(merge).within) == b.ID() {
		return nir.Block{}
	}
	return merge
}

// staysInside reports whether b, which is reached from a loop but does not lead back to it,
// still belongs in that loop's body.
//
// A declared merge settles that. Without one, work-items that leave in different iterations may
// have to meet in b, so it goes after the loop unless nobody can tell: "if (c) { x = 1; break; }".
func (s *state) staysInside(b, header nir.Block) bool {
	if merge := s.declaredExit(header); merge.IsValid() {
		return b != merge
	}
	if merge, cont := header.Merge(); cont.IsValid() && !merge.IsValid() { // only returns leave it
		return true
	}
	return s.info(header).exits > 1 && s.isShortExit(b)
}

// isShortExit reports whether b is a few instructions on one edge, none of which is convergent.
func (s *state) isShortExit(b nir.Block) bool {
	const short = 24
	if s.flow.NumPreds(b) > 1 || b.NumSuccs() > 1 || b.NumSuccs() == 1 && s.flow.Idom(b.Succ(0)) == b {
		return false
	}
	count := 0
	for v := range b.Values() {
		if count++; count > short || v.Op().IsConvergent() {
			return false
		}
	}
	return true
}
