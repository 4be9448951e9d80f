"""The list of what is compiled. Each line runs on generated values, and gives Python's very answer or none."""

import math
import operator
import random
import re
import runpy
from array import array

import numpy as np
import pytest

pytest.importorskip("llvmlite")
from plansearch.native.compiling import Compiled
from plansearch.native.library.registry import CLASSES, FUNCTIONS
from plansearch.native.objects import Objects
from plansearch.native.routine import Role
from plansearch.native.states import Form

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::RuntimeWarning")]
CASES = 150
ENDS = [-(2**63), 2**63 - 1, 1 - 2**63, 2**62, 2**53, 2**53 + 1, -(2**53) - 1, 2**32, 63, 64, 65]
FLOATS = [0.0, -0.0, 0.1, 0.5, -1.5, 2.5, 3.0, 1e16, 2.0**53, 2.0**63, -(2.0**63), 1e308, 5e-324, math.inf, math.nan]
HEAD = """import bisect, dataclasses, functools, itertools, math, operator, zlib
from collections import Counter, defaultdict, deque
from itertools import *
import attrs, numpy as np
from plansearch import replaced
from tests.native.puzzles import Car, Courier, Point, Side

def shown(value):
    if isinstance(value, (set, frozenset)):
        return type(value).__name__ + str(sorted(map(shown, value)))
    if isinstance(value, Courier):
        return shown(dataclasses.astuple(value))
    if isinstance(value, (tuple, list, deque, dict)):
        return type(value).__name__ + str(list(map(shown, value.items() if isinstance(value, dict) else value)))
    return repr(value)

def checksum(value):
    return zlib.crc32(shown(value).encode())
"""


def integer(rng):
    return rng.choice(ENDS) if rng.random() < 0.2 else rng.randint(-4, 6)


def real(rng):
    return rng.choice(FLOATS) if rng.random() < 0.4 else rng.uniform(-9, 9)


def numpys(rng):
    cls = rng.choice([np.bool_, np.uint8, np.int8, np.int64, np.float32, np.float64, int, float])
    if cls in (np.float32, np.float64, float):
        return cls(rng.choice([0.1, 0.7, -3, 0, 2**24 + 1, 1e30, rng.random()]))
    return cls(
        rng.choice([0, 1, 2, 3, 7, 100, 127, *[200, 255] * (cls is np.uint8), *[-1, -128] * (cls is not np.uint8)])
    )


def some(rng, make, most=5):
    return [make(rng) for _ in range(rng.randint(0, most))]


def small(rng):
    return rng.randint(-3, 4)


def text(rng):
    return "".join(some(rng, lambda rng: rng.choice("aabB.1ж")))


def cell(rng):
    return rng.randint(0, 2), rng.randint(-1, 1)


def anything(rng):
    return rng.choice([None, True, 1, 1.0, 0.5, 0, "a", "ab", (), (1,), (1.0, "a"), frozenset([1]), frozenset()])


def grid(dtype):
    return lambda rng: np.array([[small(rng) for _ in range(3)] for _ in range(4)]).astype(dtype)


VALUES = {
    **dict.fromkeys("ij", small),
    **dict.fromkeys("ab", lambda rng: rng.choice([integer, integer, real, lambda rng: rng.random() < 0.5])(rng)),
    **dict.fromkeys("mn", numpys),
    **dict.fromkeys("st", text),
    "c": lambda rng: rng.choice("ab.ж"),
    **dict.fromkeys("pq", lambda rng: tuple(some(rng, small))),
    **dict.fromkeys("uv", cell),
    **dict.fromkeys("xy", anything),
    **dict.fromkeys("AB", lambda rng: frozenset(some(rng, cell, 7))),
    "z": lambda rng: complex(small(rng), small(rng)),
    "F": lambda rng: some(rng, lambda rng: rng.choice([0.1, 0.7, 1e16, -1e16, 1, 3.3]), 8),
    "W": lambda rng: some(rng, text),
    "D": lambda rng: {text(rng): small(rng) for _ in range(rng.randint(0, 9))},
    "E": lambda rng: dict.fromkeys(some(rng, anything, 9), 7),
    "G": grid(np.int16),
    "H": grid(np.float32),
    "U": grid(np.uint8),
}
OPERATORS = ["+", "-", "*", "/", "//", "%", "&", "|", "^", ">>", "==", "!=", "<", "<=", ">", ">="]
LINES = [
    *(f"a {sign} b" for sign in OPERATORS),
    *(f"m {sign} n" for sign in ["+", "-", "*", "/", "//", "%", "&", ">>", "<<", "**", "==", "<"]),
    "a << i * 20; a ** i; (i / 2) ** b",
    "-a; +a; abs(a); ~a; not a; -m; abs(m); ~m; bool(m); int(m); float(m); m.item(); round(m); math.floor(m)",
    "int(a); float(a); round(a); round(a, i); math.floor(a); math.ceil(a); math.trunc(a); divmod(a, i); pow(i, 2, 3)",
    "a.bit_count(); a.bit_length(); bin(a).count('1'); math.gcd(i, j); math.isqrt(i); operator.index(a)",
    "math.sqrt(a); math.isinf(a); math.isfinite(a); math.isnan(a); math.hypot(a, i); math.dist(u, v); math.dist(p, p)",
    "math.exp(i), math.log(5 + i), math.log2(5 + i), math.log10(5 + i), math.log1p(5), math.fabs(i), math.pow(2, i)",
    "math.sin(i), math.cos(i), math.tan(i), math.atan(i), math.atan2(i, j), math.asin(i / 4), math.acos(i / 4)",
    "math.sinh(i), math.cosh(i), math.tanh(i), math.fmod(i, 3), math.copysign(i, j); math.log(a)",
    "min(a, b); max(a, b, i); min(p); max(p, default=None); min(W, key=len); max(p, key=abs); max(*p, 0, 0); min(u, v)",
    "sum(p); sum(F); sum((p, q), ()); math.prod(p); any(p); all(p); functools.reduce(operator.sub, p)",
    "np.maximum(m, 1); np.abs(m); np.uint8(i); np.sqrt(abs(i))",
    "x == y; x is None; x and i; not x; isinstance(x, (int, tuple)); type(x) is str; x in (1, 'a'); x in E; {x, y}",
    "{x, 1} & {y, 1.0}; {x, 1}.intersection([y, True, 5]); {x, 1} | {1.0}; {1, x} ^ {y}",
    "p[i]; p[i:]; p[i:j]; p[::i]; p[i:j:-1]; u[i]; u[::-1]; p + q; u + p; p * i; u * 2; (*p, i, *u); len(p)",
    "p < q; p >= u; u <= v; p == u; (s, i) < (t, j); list(p) > list(q); p == list(p); [p] == [q]",
    "i in p; p.index(i); p.index(i, j); p.count(i); replaced(p, i, s); replaced(u, -1, s); tuple(s); list(u)",
    "sorted(p); sorted(W, key=len); sorted(W, key=len, reverse=True); sorted(F, reverse=True); sorted(s); sorted(A)",
    "list(range(i, j)); list(range(i, -4, j)); j in range(i, 5, 2); range(i, 9, 3)[j]; len(range(j, i, -2))",
    "list(zip(p, s, u)); list(zip(p, q, strict=True)); list(zip(*W)); list(enumerate(s, i)); list(reversed(p))",
    "list(map(abs, p)); list(map(max, p, q)); list(filter(None, p)); next(iter(p), None); next(k for k in p if k > i)",
    "list(chain(p, s)); list(chain.from_iterable(W)); list(pairwise(p)); list(accumulate(p)); list(chain(*W))",
    "list(product(p, s)); list(product(u, repeat=i)); list(product(*W[:2])); list(combinations(p, i))",
    "list(permutations(p, i)); list(permutations(u)); [(k, e) for k in p if k for e in range(k)]",
    "s[i]; s[i:j]; s[::-1]; s + t; c * i; s == t; s[:1] == c; s < t; c <= s; t in s; c in s; ord(s); chr(1000 + i)",
    "s.find(t); s.find(c, i, j); s.index(c); s.rfind(t); s.rindex(c); s.count(t); s.count('aa'); str(i); int(s)",
    "s.replace(c, t); s.replace('aa', t, i); s.startswith(t); s.endswith(t); s.startswith((c, t)); s.join(W)",
    "s.lower(); (s + t).upper(); s.split(c); c.isalpha(); (s + c).strip('a'); f'{s!r:>{4 + i}}{{{i}'; '%s %d' % (s, i)",
    "A | B; A - B; A & B; A ^ B; set(A) | B; A <= B; A > B; A == set(B); u in A; u in A | B; A - {u} | {v}",
    "A.union(B, [u]); A.difference([u]); A.intersection(B); A.symmetric_difference([v]); A.copy(); frozenset(s)",
    "A.issubset(B); A.issuperset([u]); A.isdisjoint(B); {k % 3 for k in p}; {A, B | B}; set(W) - {s + ''}",
    "D[s]; D.get(s + ''); D.get(c, i); s in D; list(D); list(D.items()); sum(D.values()); c in D.keys(); len(D)",
    "dict(zip(p, s)); {k: 1 for k in W}; {**D, c: 9}; D.copy(); i in D.values(); E.get(y); D == dict(D)",
    "G[i, j]; G[i][j]; G[u]; G[p[:2]]; U[i, j] * 2; H[i, j] * 0.1; H[i, j] > 0.1; G.T[i, j]; len(G), G.size, G.ndim",
    "G[i:, j].tolist(); G[::-1, :j].tolist(); list(U.flat); i in G[0]; [row[0] for row in H]; G.shape",
    "G.min(), H.max(), G.sum(), U[i].any(), U[i].all(), np.min(G), np.max(U), np.sum(G[i]), np.any(H), np.all(G)",
    "Point(*u) + Point(*v); Point(*u) == v; Point(y=i, x=j)._replace(x=s); Point(*p).length; Point(*u) in A",
    "dataclasses.replace(Courier(u), holding=s); attrs.evolve(Car(u, v), speed=i); Courier(u) == Courier(v, None)",
    "Side('near').other(); [k.value for k in Side][i]; Side['FAR'].name; {Side.FAR: 1}.get(Side.NEAR.other())",
    "list(map(operator.neg, p)), operator.pos(i), operator.invert(i), operator.abs(i), operator.truth(i)",
    "z + z * 1j; 2 * z - i; i + z; -z; z * a; z == i; {z, i, complex(j, i)}; abs(z); z.real; not z; z in {1, 1j}",
    "list(Counter(s).items()); Counter(p)[i]; [(k[i].append(1), k[j]) for k in [defaultdict(list)]]",
    "operator.itemgetter(i)(p); operator.itemgetter(1, 0)(u); operator.attrgetter('x')(Point(*u)); int()",
    "getattr(Point(*u), 'xyz'[i]); Point(*u)._replace(**{'xyz'[i]: s}); f'{s + t}{i}:{c}'; next(count(i))",
    "bisect.bisect_right(p, j, i); bisect.bisect_left(q, i, 0, j, key=abs); int(str(i) + '07')",
    # These change a list L, a deque Q, a set S or a dict M, and give it too.
    "L.append(s); L.extend(L); L.insert(i, j); L.pop(); L.pop(i); L.remove(i); L.clear(); L.reverse(); L.copy()",
    "L.sort(key=abs, reverse=i > 0); L[i] = x; L[i:j] = q; L[::2] = q; L[1:] = L[:-1]; del L[i]; del L[i:]; L += q",
    "L[i] += 1; L[i], L[j] = L[j], L[i]; first, *L, last = L; [L.append(k) for k in L if k > 0 and len(L) < 9]",
    "Q.popleft(); Q.appendleft(i); Q.append(Q.pop()); Q[i]; i in Q",
    "S.add(u); S.discard(u); S.remove(u); S.clear(); S.update(B); S.difference_update(B); S.intersection_update(B)",
    "S |= B; S -= B; S &= B; S ^= B; S -= S; S.add(S.pop()); S.add(i * 1.0), S.add(i)",
    "M[s] = i; M[c] += 1; M.pop(s); M.pop(c, None); del M[c]; M.setdefault(s, 5); M.update(zip(W, p))",
]
CHANGED = {"L": "list(p)", "Q": "deque(p)", "S": "set(A)", "M": "dict(D)"}


def source_of(line):
    """A function of a case's number and a step's, that takes one of the line's steps."""
    names = set(re.findall(r"\b[A-Za-z]\b(?!['(])", line))
    changed = [name for name in CHANGED if name in names]
    names |= set(re.findall(r"\b\w\b", " ".join(map(CHANGED.get, changed))))
    steps = line.split("; ")
    body = [f"case, step = divmod(number, {len(steps)})"]
    body += [f"{name} = CASES_{name}[case]" for name in VALUES if name in names]
    body += [f"{name} = {CHANGED[name]}" for name in changed]
    for number, step in enumerate(steps):
        is_statement = changed and re.search(r"^del |^[^(]* [-+|&^]?= ", step)
        result = ", ".join(changed)
        body += [f"if step == {number}:", f"    {step if is_statement else 'result = ' + step}"]
        body += [f"    return checksum(({'None' if is_statement else 'result'}, {result}))"]
    return HEAD + "\ndef function(number):\n" + "".join(f"    {each}\n" for each in body), steps


def compiled(function):
    routine, state = Compiled(Role.HEURISTIC, function, (), Form.of([0], Objects())).routine(), array("q", [0])

    def call(number):
        state[0] = number
        return routine.call(state.buffer_info()[0])

    assert all(note.startswith(("checksum ", "shown ")) for note in routine.notes())
    return call


@pytest.fixture(scope="module")
def cases():
    rng = random.Random(0)
    return {f"CASES_{name}": [make(rng) for _ in range(CASES)] for name, make in VALUES.items()}


@pytest.mark.parametrize("line", LINES)
def test_an_operation_gives_pythons_answer_or_none(line, cases, tmp_path):
    source, steps = source_of(line)
    (tmp_path / "line.py").write_text(source)
    function = runpy.run_path(str(tmp_path / "line.py"), cases)["function"]
    call = compiled(function)
    for number, step in enumerate(steps):
        possible = answered = 0
        for case in range(CASES):
            ours = call(case * len(steps) + number)
            try:
                pythons = function(case * len(steps) + number)
            except Exception:
                pythons = None
            given = {name: cases[f"CASES_{name}"][case] for name in VALUES if re.search(rf"\b{name}\b", step)}
            assert math.isnan(ours) or ours == pythons, (step, given)
            possible, answered = possible + (pythons is not None), answered + (ours == pythons)
        assert answered > 0.4 * possible, step


def test_all_of_the_library_is_listed():
    words = set(re.findall(r"\w+", " ".join([*LINES, *CHANGED.values()]))) | set(vars(operator))
    functions = {function.__name__ for function in FUNCTIONS}
    members = {name for cls in CLASSES.values() for name in dir(cls) if not name.startswith("_")}
    assert (functions | members) - words == {"__setattr__"}  # it needs a class, so test_classes.py has it
