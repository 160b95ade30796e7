package rules

// logicRules are boolean algebra, on truth values and on the bits of integers alike.
func logicRules(t *table) {
	t.rule("contradiction", iand(x, inot(x)), zero)
	t.rule("excluded-middle", ior(x, inot(x)), allOnes)
	t.rule("xor-inverse", ixor(x, inot(x)), allOnes)
	t.rule("xor-twice", ixor(ixor(x, y), y), x)
	t.rule("xor-common", ixor(ixor(x, y), ixor(x, z)), ixor(y, z))
	t.rule("xor-inverses", ixor(inot(x), inot(y)), ixor(x, y))
	t.rule("xor-into-constant", ixor(inot(x), a), ixor(x, inot(a)))
	t.rule("invert-into-constant", inot(ixor(x, a)), ixor(x, inot(a)))
	t.rule("either-but-not-both", ior(iand(x, inot(y)), iand(inot(x), y)), ixor(x, y))
	t.rule("either-but-not-both", ixor(ior(x, y), iand(x, y)), ixor(x, y))
	for _, dual := range [][2]binary{{iand, ior}, {ior, iand}} {
		op, other := dual[0], dual[1]
		t.rule("repeat", op(op(x, y).as(inner), x), inner)
		t.rule("absorb", op(x, other(x, y)), x)
		t.rule("absorb-inverse", op(x, other(inot(x), y)), op(x, y))
		t.rule("de-morgan", op(once(inot(x)), once(inot(y))), inot(other(x, y)))
		t.rule("de-morgan", inot(once(op(inot(x), y))), other(x, inot(y)))
		t.rule("factor", op(once(other(x, y)), once(other(x, z))), other(x, op(y, z)))
	}
	t.rule("factor", ixor(once(iand(x, y)), once(iand(x, z))), iand(x, ixor(y, z)))
	for _, op := range []binary{iand, ior, ixor} {
		t.rule("combine-truths", op(b2i(p), once(b2i(q))), b2i(op(p, q)))
	}
	t.rule("invert-truth", ixor(once(b2i(p)), one), b2i(inot(p)))

	// The parts of a choice have no bit in common, so three ops join them alike.
	majority := bitfieldSelect(ixor(y, z), x, y)
	for _, join := range []binary{ior, ixor, iadd} {
		t.rule("choose-bits", join(iand(z, x), iand(inot(z), y)), bitfieldSelect(z, x, y))
		t.rule("choose-bits", join(once(iand(x, a)), once(iand(y, b))), bitfieldSelect(a, x, y)).when(ieq(a, inot(b)))
		t.rule("majority", join(iand(x, ixor(y, z)), iand(y, z)), majority)
	}
	t.rule("choose-bits", ixor(iand(ixor(x, y), z), y), bitfieldSelect(z, x, y))
	t.rule("majority", ior(iand(x, ior(y, z)), iand(y, z)), majority)
	for _, join := range []binary{ior, ixor} {
		t.rule("majority", join(join(iand(x, y), iand(x, z)), iand(y, z)), majority)
	}
}

// shiftRules find rotations and masks in shifts.
func shiftRules(t *table) {
	for _, join := range []binary{ior, ixor, iadd} {
		t.rule("rotate", join(ishl(x, n), ushr(x, k)), urol(x, n)).when(ieq(iadd(n, k), size(x)))
	}
	fullTurn := areDisjoint(a, lastBit(x))
	t.rule("rotate", ior(ishl(x, y), ushr(x, ineg(y))), urol(x, y))
	t.rule("rotate", ior(ishl(x, y), ushr(x, isub(a, y))), urol(x, y)).when(fullTurn)
	t.rule("rotate-right", ior(ushr(x, y), ishl(x, ineg(y).as(inner))), urol(x, inner))
	t.rule("rotate-right", ior(ushr(x, y), ishl(x, isub(a, y).as(inner))), urol(x, inner)).when(fullTurn)
	t.rule("rotate-unless-zero", bcsel(ieq(y, zero), x, urol(x, y).as(inner)), inner)

	t.rule("shifts-as-mask", ushr(ishl(x, n), n), iand(x, ushr(allOnes, n)))
	t.rule("shifts-as-mask", ishl(ushr(x, n), n), iand(x, ishl(allOnes, n)))
	t.rule("shifts-as-mask", ishl(ishr(x, n), n), iand(x, ishl(allOnes, n)))
	t.rule("resizes-as-mask", u2u(u2u(x).as(inner)), iand(x, u2u(allOf(inner)))).when(sameSize(x, root)).paysIf(isNoWider(root, word(zero)))
	t.rule("shift-out-sign", ishr(ishr(x, n), k), ishr(x, lastBit(x))).when(uge(iadd(n, k), size(x)))
	t.rule("sign-of-shifted", ushr(ishr(x, n), k), ushr(x, k)).when(ieq(k, lastBit(x)))
	for _, op := range []binary{iand, ior, ixor} {
		for _, shift := range []binary{ishl, ushr} {
			t.rule("shift-both", op(once(shift(x, n)), once(shift(y, n))), shift(op(x, y), n))
		}
	}
	for _, shift := range []binary{ishl, ishr, ushr, urol} {
		t.rule("shift-by-remainder", shift(x, iadd(y, a)), shift(x, y)).when(fullTurn)
	}
}
