package structure

import "github.com/spv2nir/spv2nir/nir"

// noteLoops copies into the blocks' records which loop each lies in.
func (s *state) noteLoops() {
	loops := s.analyses.Loops()
	if loops.Len() == 0 {
		return
	}
	for b := range s.flow.Order() {
		loop := loops.Of(b)
		if loop != nil && loop.Header == b {
			s.info(b).isHeader = true
			loop = loop.Parent
		}
		if loop != nil {
			s.info(b).within = int32(loop.Header.ID())
		}
	}
	s.countExits()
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
		count++
		if count > short || v.Op().IsConvergent() {
			return false
		}
	}
	return true
}
