package nir

// Extract returns the lane of x that a scalar index names. Out of range, it is some lane of x.
func (b *Builder) Extract(x, index Value) Value {
	if i, ok := index.Uint(); ok {
		return x.Lane(int(min(i, uint64(x.Lanes()-1))))
	}
	result := x.Lane(0)
	for i := 1; i < x.Lanes(); i++ {
		result = b.BCSel(b.IEq(index, b.Imm(index.Bits(), int64(i))), x.Lane(i), result)
	}
	return result
}

// Insert returns x with the lane that a scalar index names set to lane. Out of range, it is x.
func (b *Builder) Insert(x, lane, index Value) Value {
	require(lane.Lanes() == 1 && index.Lanes() == 1, "a lane and its index are scalars")
	numbers := [MaxLanes]uint64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	return b.BCSel(b.IEq(index, b.Const(index.Bits(), numbers[:x.Lanes()]...)), lane, x)
}

// Reduce combines the lanes of x with a binary op, from the first to the last.
func (b *Builder) Reduce(op Op, x Value) Value {
	result := x.Lane(0)
	for i := 1; i < x.Lanes(); i++ {
		result = b.ALU(op, result, x.Lane(i))
	}
	return result
}

// Gather returns the vector of n lanes that lane builds, one by one.
func (b *Builder) Gather(n int, lane func(i int) Value) Value {
	require(1 <= n && n <= MaxLanes, "a vector has 1 to 16 lanes")
	var lanes [MaxLanes]Value
	for i := range n {
		lanes[i] = lane(i)
	}
	return b.Vec(lanes[:n]...)
}

// Bitcast regroups the bits of x into lanes of another size, the first lane holding the lowest bits.
func (b *Builder) Bitcast(x Value, bits int) Value {
	from, total := x.Bits(), x.Bits()*x.Lanes()
	require(bits > 0 && total%bits == 0, "a bitcast changes the number of bits")
	switch {
	case bits < from:
		parts := from / bits
		return b.Gather(total/bits, func(i int) Value { return b.field(x.Lane(i/parts), i%parts, bits) })
	case bits > from:
		parts := bits / from
		return b.Gather(total/bits, func(i int) Value { return b.concat(x.Slice(i*parts, (i+1)*parts)) })
	}
	return x
}

// field returns the i'th group of bits of a scalar.
func (b *Builder) field(x Value, i, bits int) Value {
	switch {
	case bits == 32 && i == 0:
		return b.Unpack64Low(x)
	case bits == 32:
		return b.Unpack64High(x)
	case bits == 1:
		return b.INe(b.IAnd(x, b.Const(x.Bits(), 1<<i)), b.Imm(x.Bits(), 0))
	case i > 0:
		x = b.UShr(x, b.Imm32(i*bits))
	}
	return b.U2U(x, bits)
}

// concat joins the lanes of x into one scalar.
func (b *Builder) concat(x Value) Value {
	bits := x.Bits() * x.Lanes()
	if x.Bits() == 32 && bits == 64 {
		return b.Pack64(x.Lane(0), x.Lane(1))
	}
	var shifts [MaxLanes]uint64
	for i := range x.Lanes() {
		shifts[i] = uint64(i * x.Bits())
	}
	widen := U2U
	if x.Bits() == 1 {
		widen = B2I
	}
	return b.Reduce(IOr, b.IShl(b.Convert(widen, x, bits, 0), b.Const(32, shifts[:x.Lanes()]...)))
}
