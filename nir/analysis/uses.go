package analysis

import (
	"iter"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// Uses lists, for each value, the sources that name it. A value that is newer than the list has none.
type Uses struct {
	f     *nir.Func
	start []int32 // by value: where its uses begin, and so those of the one before end
	uses  []use
}

type use struct{ user, index int32 }

// compute is a counting sort of all sources by the value that they name.
func (u *Uses) compute(f *nir.Func) {
	u.f = f
	u.start = side.Zeroed(u.start, f.ValueBound()+2)
	for v := range f.Values() {
		for id := range v.SrcIDs() {
			u.start[id+2]++
		}
	}
	for i := 2; i < len(u.start); i++ {
		u.start[i] += u.start[i-1]
	}
	u.uses = side.Zeroed(u.uses, int(u.start[len(u.start)-1]))
	for v := range f.Values() {
		source := use{user: int32(v.ID())}
		for id := range v.SrcIDs() {
			next := &u.start[id+1]
			u.uses[*next] = source
			*next++
			source.index++
		}
	}
}

func (u *Uses) of(v nir.Value) []use {
	if v.ID()+2 >= len(u.start) {
		return nil
	}
	return u.uses[u.start[v.ID()]:u.start[v.ID()+1]]
}

// Count returns how many sources name v.
func (u *Uses) Count(v nir.Value) int { return len(u.of(v)) }

// Of yields the uses of v in the function's printed order, but for those whose user has been removed since.
func (u *Uses) Of(v nir.Value) iter.Seq[nir.Use] {
	return func(yield func(nir.Use) bool) {
		for _, each := range u.of(v) {
			user := u.f.Value(int(each.user))
			if user.IsValid() && !yield(nir.Use{User: user, Index: int(each.index)}) {
				return
			}
		}
	}
}

// Escaping lists the values of a region that are needed in a block for which inside returns false.
func (u *Uses) Escaping(region []nir.Block, inside func(nir.Block) bool) (values []nir.Value) {
	for _, b := range region {
		for v := range b.Values() {
			for use := range u.Of(v) {
				if !inside(use.Block()) {
					values = append(values, v)
					break
				}
			}
		}
	}
	return values
}
