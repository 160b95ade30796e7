package lower

import (
	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/deref"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/printf"
)

// Printf turns each printf into code that appends a record to the buffer, in the format that
// package printf describes. If the target has no printf, each becomes -1.
func Printf(j *job.Job) error {
	s := j.Shader
	numbers := make(map[*printf.Info]int, len(s.Printfs))
	for i, info := range s.Printfs {
		numbers[info] = i + 1
	}
	// The code is a function that is then inlined, as that splits any number of blocks in linear time.
	reserve, limit, added := reserveFunc(s.PointerBits), j.Limits.Instructions, int64(0)
	for _, f := range s.Funcs {
		if err := j.Ctx.Err(); err != nil {
			return err
		}
		writers, growth := map[*nir.Func]bool{reserve: true}, 0
		nir.Lower(f, nir.Printf, func(b *nir.Builder, v nir.Value) nir.Value {
			if j.Target.NoPrintf {
				return b.Imm32(-1)
			}
			if added+int64(growth) > limit {
				return v
			}
			writer := recordWriter(reserve, v.Src(0), numbers[v.PrintfInfo()])
			writers[writer], growth = true, growth+writer.ValueBound()+reserve.ValueBound()
			return b.Call(writer, v.Src(0))
		})
		if added += int64(growth); added > limit {
			return j.TooLarge("lowering printf in", f)
		}
		if growth > 0 {
			f.InlineCalls(growth, func(callee *nir.Func) bool { return writers[callee] })
		}
	}
	return nil
}

// recordWriter returns a function that prints the struct that args points to, and returns what printf does.
func recordWriter(reserve *nir.Func, args nir.Value, format int) *nir.Func {
	fields := args.Type().Fields()
	offsets := append(make([]int64, 0, len(fields)+1), 4)
	for i, field := range fields {
		offsets = append(offsets, offsets[i]+numeric.AlignUp(field.Type.Size(), 4))
	}

	f := nir.NewFunc("", reserve.PointerBits())
	f.Params, f.Result = []nir.Param{{Type: nir.PointerType(args.Mode(), f.PointerBits())}}, nir.IntType(32)
	b := nir.AtEnd(f.NewBlock())
	start := b.Call(reserve, b.Imm(32, offsets[len(fields)]))
	b.Return(b.If(b.INe(start, b.Imm32(0)), func() nir.Value {
		buffer := b.DerefCast(b.LoadPrintfBuffer(), nir.ModeGlobal, nir.IntType(8))
		record := b.DerefPtrAsArray(buffer, b.U2U(start, f.PointerBits()))
		b.Store(deref.At(b, record, 0, nir.IntType(32)), b.Imm32(format))
		source := b.DerefCast(b.LoadParam(0), args.Mode(), args.Type())
		for i, field := range fields {
			value := b.LoadDeref(b.DerefStruct(source, i), 0, deref.LowAlign(args.Type().Align(), field.Offset, field.Type))
			b.StoreDeref(deref.At(b, record, offsets[i], field.Type), value, 0, deref.LowAlign(4, 0, field.Type))
		}
		return b.Imm32(0)
	}, func() nir.Value {
		return b.Imm32(-1)
	}))
	return f
}

// reserveFunc returns a function that takes some bytes of the buffer and returns their offset, or
// 0 if they do not fit. It cannot just add to the count, which must never cover a record that is not written.
func reserveFunc(pointerBits int) *nir.Func {
	f := nir.NewFunc("", pointerBits)
	f.Params, f.Result = []nir.Param{{Type: nir.IntType(32)}}, nir.IntType(32)
	entry, test, try, done, full := f.NewBlock(), f.NewBlock(), f.NewBlock(), f.NewBlock(), f.NewBlock()

	b := nir.AtEnd(entry)
	size, count := b.LoadParam(0), b.DerefCast(b.LoadPrintfBuffer(), nir.ModeGlobal, nir.IntType(32))
	first := b.DerefAtomicLoad(32, count, nir.ScopeDevice, 0, 0)
	b.Jump(test)

	b.SetBlock(test)
	used := b.Phi(first.Shape())
	b.Branch(b.UGe(b.USubSat(b.LoadPrintfBufferSize(), used), size), try, full)

	b.SetBlock(try)
	found := b.DerefAtomicSwap(count, used, b.IAdd(used, size), nir.ScopeDevice, 0, 0)
	used.SetIncoming([]nir.Incoming{{Pred: entry, Value: first}, {Pred: try, Value: found}})
	b.Branch(b.IEq(found, used), done, test)

	b.SetBlock(done)
	b.Return(used)
	b.SetBlock(full)
	b.Return(b.Imm32(0))
	return f
}
