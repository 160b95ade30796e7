#!/usr/bin/python3
"""Prints the polynomials of clc/faults_gamma.go: Chebyshev fits, by Debian's python3-mpmath."""
import mpmath as mp

mp.mp.prec = 400


def reciprocal(f):
    return (mp.rgamma(1 + f) - 1) / f if abs(f) > 1e-40 else mp.euler


def stirling(u):
    a = 1 / u
    return mp.exp(mp.loggamma(a) + a - (a - 0.5) * mp.log(a))


for name, digits, counts in ("float", 9, (8, 4)), ("double", 17, (15, 10)):
    for f, interval, count in zip((reciprocal, stirling), ((-0.5, 0.5), (1 / 190, 1 / 8.5)), counts):
        terms, error = mp.chebyfit(f, interval, count, error=True)
        print(f"{name} {f.__name__}, within 2^{float(mp.log(error, 2)):.1f}:")
        print(", ".join(f"{float(term):.{digits}g}" for term in terms))
