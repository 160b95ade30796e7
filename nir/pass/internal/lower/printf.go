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
			writer := recordWriter(reserve, v.Src(0), v.PrintfInfo(), numbers[v.PrintfInfo()])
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
func recordWriter(reserve *nir.Func, args nir.Value, info *printf.Info, format int) *nir.Func {
	f := nir.NewFunc("", reserve.PointerBits())
	f.Params, f.Result = []nir.Param{{Type: nir.PointerType(args.Mode(), f.PointerBits())}}, nir.IntType(32)
	b := nir.AtEnd(f.NewBlock())
	parts := recordParts(b, b.DerefCast(b.LoadParam(0), args.Mode(), args.Type()), info)
	start := b.Call(reserve, recordSize(b, parts))
	b.Return(b.If(b.INe(start, b.Imm32(0)), func() nir.Value {
		buffer := b.DerefCast(b.LoadPrintfBuffer(), nir.ModeGlobal, nir.IntType(8))
		record := b.DerefPtrAsArray(buffer, b.U2U(start, f.PointerBits()))
		b.Store(deref.At(b, record, 0, nir.IntType(32)), b.Imm32(format))
		writeParts(b, record, parts)
		return b.Imm32(0)
	}, func() nir.Value {
		return b.Imm32(-1)
	}))
	return f
}

const wordBytes = 4 // of a format's number and a string's length, and what the parts of a record are aligned to

// A recordPart is an argument. For a copied string, the value is its length and text points to it.
type recordPart struct {
	value nir.Value
	typ   *nir.Type
	text  nir.Value
}

func recordParts(b *nir.Builder, args nir.Value, info *printf.Info) []recordPart {
	parts := make([]recordPart, len(info.ArgSizes))
	maxLengths := info.MaxLengths()
	for i, field := range args.Type().Fields() {
		value := b.LoadDeref(b.DerefStruct(args, i), 0, deref.LowAlign(args.Type().Align(), field.Offset, field.Type))
		parts[i] = recordPart{value: value, typ: field.Type}
		if info.ArgSizes[i] == printf.Copied {
			text := b.DerefCast(value, field.Type.Mode(), nir.IntType(8))
			parts[i] = recordPart{stringLength(b, text, maxLengths[i]), nir.IntType(32), text}
		}
	}
	return parts
}

// stringLength builds a loop that counts the characters before a NUL, and reads no more than most.
func stringLength(b *nir.Builder, text nir.Value, most int) nir.Value {
	f, entry := b.Func(), b.Block()
	test, read, done := f.NewBlock(), f.NewBlock(), f.NewBlock()
	zero := b.Imm32(0)
	b.Jump(test)

	b.SetBlock(test)
	length := b.Phi(zero.Shape())
	b.Branch(b.ULt(length, b.Imm32(most)), read, done)

	b.SetBlock(read)
	length.SetIncoming([]nir.Incoming{{Pred: entry, Value: zero}, {Pred: read, Value: b.IAdd(length, b.Imm32(1))}})
	b.Branch(b.INe(b.Load(b.DerefPtrAsArray(text, length)), b.Imm(8, 0)), test, done)

	b.SetBlock(done)
	return length
}

func paddedLength(b *nir.Builder, length nir.Value) nir.Value {
	return b.IAnd(b.IAdd(length, b.Imm32(wordBytes-1)), b.Imm32(-wordBytes))
}

// recordSize returns the bytes that a record takes. It saturates, so that one that is too long never fits.
func recordSize(b *nir.Builder, parts []recordPart) nir.Value {
	fixed := int64(wordBytes)
	for _, part := range parts {
		fixed += numeric.AlignUp(part.typ.Size(), wordBytes)
	}
	size := b.Imm(32, fixed)
	for _, part := range parts {
		if part.text.IsValid() {
			size = b.UAddSat(size, paddedLength(b, part.value))
		}
	}
	return size
}

// writeParts stores each part at a constant offset from the record, or from the end of the last copied string.
func writeParts(b *nir.Builder, base nir.Value, parts []recordPart) {
	offset := int64(wordBytes)
	for _, part := range parts {
		b.StoreDeref(deref.At(b, base, offset, part.typ), part.value, 0, deref.LowAlign(wordBytes, 0, part.typ))
		offset += numeric.AlignUp(part.typ.Size(), wordBytes)
		if !part.text.IsValid() {
			continue
		}
		characters := deref.At(b, base, offset, nir.IntType(8))
		b.For(b.Imm32(0), part.value, b.Imm32(1), func(i nir.Value) {
			b.Store(b.DerefPtrAsArray(characters, i), b.Load(b.DerefPtrAsArray(part.text, i)))
		})
		base = b.DerefPtrAsArray(characters, paddedLength(b, part.value))
		offset = 0
	}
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
