package nir

import (
	"math/rand/v2"
	"testing"

	"github.com/spv2nir/spv2nir/internal/testenv"
)

// damage changes one thing about an instruction, within what its function's tables hold.
func damage(r *rand.Rand, v Value) {
	in, f := v.instr(), v.f
	switch srcs, indices := v.srcWords(), ops[in.op].indices; r.IntN(5) {
	case 0:
		in.shape = []Shape{{}, {1, 1}, {32, 1}, {32, 2}, {64, 1}, {24, 1}}[r.IntN(6)]
	case 1:
		in.flags ^= 1 << r.IntN(16)
	case 2:
		if len(srcs) > 0 {
			srcs[r.IntN(len(srcs))] = r.Uint32N(uint32(len(f.instrs)))
		}
	case 3:
		if len(indices) > 0 {
			i := r.IntN(len(indices))
			if holds := indexInfos[indices[i]].holds; holds <= holdsType {
				v.dataWords()[i] = r.Uint32N(100)
			} else {
				v.dataWords()[i] = 0
			}
		}
	case 4:
		if len(srcs) > 0 {
			i := r.IntN(len(srcs))
			srcs[i] = f.encodeSrc(Value{f, f.decodeSrc(srcs[i]).id, uint8(1 + r.IntN(4)), r.Uint64() & 0x3333})
		}
	}
}

func TestWhatIsPlainlyValidObeysTheRules(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	vouched, refused := map[Op]int{}, map[Op]int{}
	for _, name := range []string{"testdata/sample-v1.nir", "testdata/by-hand.nir"} {
		s, err := ParseText(testenv.Read(t, name), Limits{})
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range s.Funcs {
			var c validator
			if err := c.function(f); err != nil {
				t.Fatal(err)
			}
			for v := range f.Values() {
				for range 200 {
					damaged := f.Clone().Value(v.ID())
					damage(r, damaged)
					err := c.instruction(damaged)
					if err != nil {
						refused[v.Op()]++
					}
					if c.plainlyValid(damaged.f, v.id) {
						vouched[v.Op()]++
						if err != nil {
							t.Fatalf("%v is plainly valid, but %v", v.Op(), err)
						}
					}
				}
			}
		}
	}
	for _, op := range []Op{LoadDeref, StoreDeref, DerefVar, DerefCast, DerefPtrAsArray, Const, LoadParam, Call, Jump, Branch, Return, IAdd} {
		if vouched[op] == 0 || refused[op] == 0 {
			t.Errorf("%s was vouched for %d times and refused %d times", op, vouched[op], refused[op])
		}
	}
}
