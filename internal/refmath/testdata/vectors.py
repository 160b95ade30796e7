#!/usr/bin/python3
"""Writes the vectors that refmath is checked against. Needs Debian's python3-mpmath.

    internal/refmath/testdata/vectors.py [COUNT] > internal/refmath/testdata/vectors.txt

COUNT is the number of random rows for each function. A row is a name, operands, "=" and results.
An unrounded result is three fields, "hi lo exp", and stands for (hi + lo) * 2^exp.
"""
import math
import random
import struct
import sys
from fractions import Fraction

import mpmath as mp

mp.mp.prec = 1400  # enough to reduce the greatest double by pi
COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 24
rng = random.Random(1)


def anything():
    return math.ldexp(rng.choice((-1, 1)) * rng.uniform(1, 2), rng.randint(-1074, 1023))


def moderate():
    return math.ldexp(rng.uniform(-2, 2), rng.randint(-6, 6))


def near(*points):
    return lambda: rng.choice(points) * (1 + math.ldexp(rng.uniform(-1, 1), -rng.randint(1, 52)))


def within(low, high):
    return lambda: rng.uniform(low, high)


def tiny():
    return math.ldexp(rng.uniform(-1, 1), -rng.randint(0, 1070))


def unrounded(x):
    frac, exp = mp.frexp(x)
    hi = float(frac)
    return f"{hi.hex()} {float(frac - hi).hex()} {exp}"


def show(x):
    return x.hex() if isinstance(x, float) else str(x)


def row(name, operands, *results):
    print(name, *map(show, operands), "=", *map(show, results))


def smooth(name, f, draws, fixed=()):
    """Writes rows for a function of the reals, leaving out what is complex, infinite or zero."""
    for operands in [*fixed, *(draws[i % len(draws)]() for i in range(COUNT))]:
        operands = operands if isinstance(operands, tuple) else (operands,)
        try:
            y = f(*map(mp.mpf, operands))
        except (ValueError, ZeroDivisionError):
            continue
        if isinstance(y, mp.mpf) and mp.isfinite(y) and y != 0 and abs(mp.mag(y)) < 4000:
            row(name, operands, unrounded(y))


def positive(draw):
    return lambda: abs(draw())


def both(first, second):
    return lambda: (first(), second())


def power():
    x = abs(rng.choice((anything, moderate, near(1)))())
    return x, rng.uniform(-1080, 1030) / (math.log2(x) or 1)


def short(f):
    """Evaluates f at a precision that keeps mpmath quick."""
    return mp.workprec(200)(f)


def real_functions():
    # No double is closer to a multiple of pi/2 than the first of these.
    angles = [math.ldexp(6381956970095103, 797), sys.float_info.max, 1e22, math.pi, math.pi / 4, 5e-324]
    for name in "sin", "cos", "tan":
        smooth(name, getattr(mp, name), [anything, moderate, near(math.pi / 2, -math.pi, 355)], angles)
    turns = [moderate, tiny, near(0.5, -1, 2.5, 1e9), within(-2**51, 2**51)]
    smooth("sinpi", mp.sinpi, turns)
    smooth("cospi", mp.cospi, turns)
    smooth("tanpi", lambda x: mp.sinpi(x) / mp.cospi(x), turns)
    unit, line = [within(-1, 1), tiny, near(-1, 1)], [anything, moderate]
    plane = [both(anything, anything), both(moderate, moderate)]
    for name, draws in ("asin", unit), ("acos", unit), ("atan", line), ("atan2", plane):
        smooth(name, getattr(mp, name), draws)
        smooth(name + "pi", lambda *x, f=getattr(mp, name): f(*x) / mp.pi, draws)
    growing = [moderate, tiny, within(-760, 760), near(0.3466, -0.3466)]
    for name in "exp", "expm1", "sinh", "cosh", "tanh":
        smooth(name, getattr(mp, name), growing, [-745.1, 709.78])
    smooth("exp2", lambda x: 2**x, [moderate, tiny, within(-1090, 1030)])
    smooth("exp10", lambda x: 10**x, [moderate, tiny, within(-330, 310)])
    logs = [positive(anything), positive(moderate), near(1, 2**0.5, 0.5**0.5)]
    smooth("log", mp.log, logs, [5e-324])
    smooth("log2", lambda x: mp.log(x, 2), logs)
    smooth("log10", mp.log10, logs)
    smooth("log1p", mp.log1p, [*logs, tiny, near(-1, -0.293, 0.415)])
    smooth("asinh", mp.asinh, line)
    smooth("acosh", mp.acosh, logs)
    smooth("atanh", mp.atanh, unit)
    smooth("sqrt", mp.sqrt, logs)
    smooth("rsqrt", lambda x: 1 / mp.sqrt(x), logs)
    smooth("cbrt", lambda x: mp.sign(x) * mp.cbrt(abs(x)), line)
    smooth("hypot", mp.hypot, plane)
    smooth("divide", lambda x, y: x / y, plane)
    smooth("degrees", mp.degrees, line)
    smooth("radians", mp.radians, line)
    whole = both(moderate, lambda: float(rng.randint(-150, 150)))
    smooth("pow", mp.power, [power, power, whole])
    smooth("powr", mp.power, [power])
    smooth("pown", mp.power, [whole], [(1 + 2**-22, float(2**31 - 1))])
    smooth("rootn", lambda x, n: mp.sign(x) * abs(x) ** (1 / n), [both(anything, lambda: rng.randint(-9, 9) * 2 + 1.0)])
    tails = [tiny, within(-6, 6), near(2.5), within(2, 28)]
    smooth("erf", short(mp.erf), tails)
    smooth("erfc", short(mp.erfc), tails, [2.5, 2.4999, 27.2])
    gammas = [tiny, moderate, within(-190, 172), near(1, 2, -3, -170, 16)]
    smooth("tgamma", short(mp.gamma), gammas, [171.62, -177.5, 5e-324])
    smooth("lgamma", short(lambda x: mp.log(abs(mp.gamma(x)))), [*gammas, within(-1e15, 1e15)], [1e308])
    smooth("mix", lambda x, y, a: x + (y - x) * a, [lambda: (moderate(), moderate(), rng.random())])
    smooth("smoothstep", lambda a, b, x: 3 * ((x - a) / (b - a)) ** 2 - 2 * ((x - a) / (b - a)) ** 3,
           [lambda: (-1 - rng.random(), 1 + rng.random(), rng.uniform(-1, 1))])
    vectors = [lambda: tuple(anything() for _ in range(6)), lambda: tuple(moderate() for _ in range(6))]
    smooth("length", lambda *p: mp.norm(p[:4]), vectors[1:], [(1e308,) * 6, (5e-324,) * 6])
    smooth("distance", lambda *p: mp.norm([p[i] - p[i + 3] for i in range(3)]), vectors)
    smooth("normalize", lambda *p: p[1] / mp.norm(p[:3]), vectors)
    smooth("cross", lambda *p: p[2] * p[3] - p[0] * p[5], vectors[1:])


FORMATS = {16: (10, 15, "e", "H"), 32: (23, 127, "f", "I"), 64: (52, 1023, "d", "Q")}
MODES = (round, math.trunc, math.ceil, math.floor)


def encode(x, bits, mode):
    """Returns the bits of the fraction x, which is not zero, rounded."""
    point, max_exp, as_float, as_int = FORMATS[bits]
    exp = abs(x.numerator).bit_length() - x.denominator.bit_length()
    exp = max(exp - (abs(x) < Fraction(2) ** exp), 1 - max_exp)
    step = Fraction(2) ** (exp - point)
    y, most = abs(mode(x / step) * step), 2 ** (max_exp + 1) - 2 ** (max_exp - point)
    if y > most:
        y = math.inf if mode is round or abs(mode(Fraction(1 if x > 0 else -1, 2))) == 1 else most
    return struct.unpack(as_int, struct.pack(as_float, float(y) if x > 0 else -float(y)))[0]


def sparse(low, high):
    """Returns a double with few bits set, which makes ties likely."""
    m = rng.getrandbits(rng.choice((1, 11, 12, 24, 25))) | 1
    m = (m << 53 - m.bit_length()) + rng.choice((-1, 0, 0, 1))
    return math.ldexp(rng.choice((-m, m)), rng.randint(low, high) - 52) or 1.0


def rounded_functions():
    for _ in range(2 * COUNT):
        for bits, (point, max_exp, _, _) in FORMATS.items():
            x = sparse(-2, 2)
            exp = rng.choice((0, max_exp, -max_exp, -max_exp - point, rng.randint(-max_exp, max_exp)))
            row("round", (bits, x, exp), *(encode(Fraction(x) * Fraction(2) ** exp, bits, m) for m in MODES))
        x, y = rng.choice((moderate(), sparse(-540, 520))), sparse(-540, 520)
        z = rng.choice((anything(), -x * y, 5e-324))
        if math.isfinite(z) and (exact := Fraction(x) * Fraction(y) + Fraction(z)):
            row("fma", (x, y, z), encode(exact, 64, round))
        x, y = rng.choice(((anything(), anything()), (moderate(), moderate()), (rng.randint(-999, 999) * 1.5, 3.0)))
        q = round(Fraction(x) / Fraction(y))
        row("remquo", (x, y), math.fmod(x, y), math.remainder(x, y), abs(q) % 128 * (1 if q > 0 else -1))
        bits, signed = rng.choice((8, 16, 32, 64)), rng.randint(0, 1)
        low, x = -signed << bits - 1, sparse(-2, bits)
        row("toint", (bits, signed, x), *(min(max(m(x), low), low + 2**bits - 1) % 2**bits for m in MODES))
        n, to = int(sparse(10, 62)) + rng.randint(-1, 1), rng.choice(list(FORMATS))
        row("tofloat", (to, int(n < 0), n % 2**64), *(encode(Fraction(n), to, m) for m in MODES))


def integer_functions():
    for _ in range(2 * COUNT):
        bits, signed = rng.choice((8, 16, 32, 64)), rng.randint(0, 1)
        low = -signed << bits - 1
        high = low + 2**bits - 1
        x, y, z = (rng.choice((low, high, rng.randint(low, high), rng.randint(low, high) >> bits // 2)) for _ in range(3))
        u, n = x % 2**bits, y % bits
        digits = f"{u:0{bits}b}"
        results = [
            abs(x), abs(x - y), *(min(max(r, low), high) for r in (x + y, x - y, x * y + z)),
            x + y >> 1, x + y + 1 >> 1, x * y, x * y + z, x * y >> bits, (x * y >> bits) + z, max(x, y), min(x, y),
            bits - len(digits.lstrip("0")), bits - len(digits.rstrip("0")), digits.count("1"),
            int(digits[n:] + digits[:n], 2),
        ]
        row("integer", (bits, signed, *(v % 2**bits for v in (x, y, z))), *(r % 2**bits for r in results))


print("# Written by vectors.py with mpmath. Do not edit.")
real_functions()
rounded_functions()
integer_functions()
