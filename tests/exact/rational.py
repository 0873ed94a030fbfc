"""Sums seeded terms in rational arithmetic, and runs a program on them: rational.cpp."""

import math
import os
import random
import struct
import subprocess
import sys
import tempfile
from fractions import Fraction

SUMS_OF_EACH_KIND = 24
rng = random.Random(int(os.getenv("ATOMSPAN_SEED", "1")))


def power(exponent):
    return Fraction(2) ** exponent


class Format:
    def __init__(self, name, low=None, high=None):
        self.name = name if low is None else f"{name}{low:+}{high:+}"
        self.code, self.precision, self.beyond = (
            ("f", 24, 128) if name == "float" else ("d", 53, 1024)
        )
        self.least = 3 - self.beyond - self.precision
        self.fixed = low is not None
        self.low = max(low, self.least) if self.fixed else self.least
        self.high = min(high, self.beyond) if self.fixed else self.beyond

    def bits(self, value):
        return int.from_bytes(struct.pack("<" + self.code, value), "little")

    def nearest(self, value):
        if value == 0:
            return 0.0
        length = value.numerator.bit_length() - value.denominator.bit_length() + 1
        unit = power(max(length - self.precision, self.least))
        value = round(value / unit) * unit
        if abs(value) >= power(self.beyond):
            return math.inf if value > 0 else -math.inf
        return float(value)

    def total(self, terms):
        if special := [term for term in terms if not math.isfinite(term)]:
            return math.nan if math.isnan(sum(special)) else special[0]
        unit = power(self.low)
        return self.nearest(sum(round(Fraction(term) / unit) for term in terms) * unit)

    def exponent(self):
        """Below a fixed range too, where terms are rounded."""
        lowest = max(self.low - 4, self.least + 1)
        ends = [lowest, lowest + 1, self.high - 1, self.high]
        return rng.choice(ends) if rng.random() < 0.1 else rng.randint(lowest, self.high)

    def term(self, exponent, bits=None):
        """Of either sign, and just below 2^exponent."""
        exponent = max(min(exponent, self.high), self.least + 1)
        bits = min(bits or rng.choice([self.precision, rng.randint(1, 24)]), exponent - self.least)
        significand = rng.choice([rng.getrandbits(bits) | 1 << bits - 1] * 3 + [2**bits - 1])
        return rng.choice([1, -1]) * math.ldexp(significand, exponent - bits)


def count():
    return rng.choice([1, 2, 3, 7, 33, 70])


def neighbours(form):
    centre, spread = form.exponent(), rng.choice([0, 3, 40])
    return [form.term(centre + rng.randint(-spread, spread)) for _ in range(count())]


def anything(form):
    return [form.term(form.exponent()) for _ in range(count())]


def cancelling(form):
    terms = anything(form)
    return [*terms, *(-term for term in terms), *anything(form)[: rng.randrange(3)]]


def ties(form):
    """Half a unit in the last place, and then perhaps far less to tip it."""
    exponent = form.exponent()
    terms = [form.term(exponent, form.precision), form.term(exponent - form.precision, 1)]
    tip = form.term(rng.randint(min(form.low, exponent - 60), exponent - form.precision), 1)
    return terms + [tip] * rng.randrange(2)


def under_a_power(form):
    exponent = form.exponent()
    head = form.term(exponent, 1)
    tails = [form.term(exponent - form.precision - rng.randint(0, 2), 1), form.term(form.low + 1)]
    return [head, *(-math.copysign(tail, head) for tail in tails[: rng.randint(1, 2)])]


def smallest(form):
    """Subnormals, or terms that a fixed range rounds."""
    reach = rng.choice([2, form.precision + 2])
    return [form.term(form.low + rng.randint(-2, reach), rng.randint(1, 5)) for _ in range(count())]


def largest(form):
    """Over the full range, these overflow on the way, or only at the end, or only just."""
    bits = min(form.precision, form.high - form.least)
    most = math.ldexp(2**bits - 1, form.high - bits)
    ups = count()
    terms = [most] * ups + [-most] * max(ups - rng.randint(0, 2), 0)
    terms += [form.term(form.high - form.precision, 1), form.term(form.exponent() - 60)]
    sign = rng.choice([1, -1])
    return [sign * term for term in terms[: len(terms) - rng.randrange(3)]]


def special(form):
    choices = [math.nan, -math.nan] + [math.inf, -math.inf] * (0 if form.fixed else 3)
    return neighbours(form) + rng.choices(choices, k=rng.randint(1, 2)) * count()


def zeros(_form):
    return rng.choices([0.0, -0.0], k=rng.randrange(3))


KINDS = [neighbours, anything, cancelling, ties, under_a_power, smallest, largest, special, zeros]
FORMATS = [
    Format("float"),
    Format("double"),
    Format("float", -40, 20),
    Format("double", -40, 20),
    Format("float", 0, 64),
    Format("double", -64, 0),
    Format("float", -200, -130),
    Format("double", 3, 9),
    Format("float", -60, 200),
    Format("double", -70, 30),
]

double = FORMATS[1]
for sample in (cancelling(double) + ties(double) for _ in range(50)):
    sample = [term / 256 for term in sample]
    assert double.total(sample) == math.fsum(sample)

with tempfile.NamedTemporaryFile("w", suffix=".txt") as cases:
    for form in FORMATS:
        for terms in (kind(form) for kind in KINDS * SUMS_OF_EACH_KIND):
            print(form.name, *map(form.bits, [form.total(terms), *terms]), file=cases)
    cases.flush()
    environment = {**os.environ, "RATIONAL_SUMS": cases.name}
    sys.exit(subprocess.run(sys.argv[1:], env=environment, check=False).returncode)
