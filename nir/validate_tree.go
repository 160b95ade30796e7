package nir

import "errors"

// checkTree checks that f's tree, if it has one, holds as many blocks as f.
func (f *Func) checkTree() error {
	if f.tree == nil {
		return nil
	}
	missing := 0
	for range f.Blocks() {
		missing++
	}
	for lists := [][]Node{f.tree}; len(lists) > 0; lists = lists[1:] {
		for _, n := range lists[0] {
			if n.Kind == NodeBlock {
				missing--
			} else {
				lists = append(lists, n.Then, n.Else, n.Body)
			}
		}
	}
	if missing != 0 {
		return &ValidationError{Func: f, Err: errors.New("the tree does not hold each block once")}
	}
	return nil
}
