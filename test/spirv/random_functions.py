"""Writes seeded random C++ functions, free of undefined behaviour, for random_source_test.cpp.

They pass small structs by value, compute in odd integer widths, and nest loops.
Usage: random_functions.py OUTPUT [FIRST_SEED]
"""

import random
import sys
from pathlib import Path

COUNT = 16
WIDTHS = [2, 3, 7, 8, 13, 16, 24, 31, 32, 33, 40, 48, 63, 64, 65, 96, 127, 128]
MEMBERS = ["unsigned char"] * 4 + ["signed char", "short", "unsigned", "float", "float", "bool"]


class Generator:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.structs = [
            self.random.choices(MEMBERS, k=self.random.randint(1, 5)),
            ["unsigned char"] * self.random.choice([3, 5, 6, 7, 11, 13]),
        ]

    def in_odd_width(self, x: str, y: str) -> str:
        pick = self.random.choice
        bits = pick(WIDTHS)
        unsigned, signed = f"unsigned _BitInt({bits})", f"_BitInt({bits})"
        a, b = f"spread<{unsigned}>({x})", f"spread<{unsigned}>({y})"
        either = pick([unsigned, signed])
        left, right = f"static_cast<{either}>({a})", f"static_cast<{either}>({b})"
        amount = f"({y} % {bits})"
        forms = [
            f"fold({a} {pick('+-*&|^')} {b})",
            f"fold({a} * {b})",
            f"fold({a} << {amount})",
            f"fold({left} >> {amount})",
            f"fold({left} >> {self.random.randrange(bits)})",
            f"fold({left} {pick('/%')} divisor({right} >> {self.random.randrange(bits)}))",
            f"word({left} {pick(['<', '<=', '>', '>=', '==', '!='])} {right})",
            f"fold({left} < {right} ? {left} : {right})",
            f"checked_{pick(['add', 'sub', 'mul'])}({left}, {right})",
            f"word(__builtin_{pick(['clzg', 'ctzg'])}({a} >> {amount}, 200))",
            f"word(__builtin_popcountg({a}))",
            f"through_float({left})",
        ]
        return pick(forms)

    def expression(self, depth: int, names: list[str]) -> str:
        if depth == 0:
            return self.random.choice([*names, f"word({self.random.getrandbits(9)})"])
        x, y = self.expression(depth - 1, names), self.expression(0, names)
        plain = [
            f"({x} {self.random.choice('+-*^')} {y})",
            f"__builtin_rotateleft64({x}, {y})",
            f"__builtin_{self.random.choice(['bswap64', 'bitreverse64'])}({x})",
        ]
        if self.random.random() < 0.3:
            return self.random.choice(plain)
        return self.in_odd_width(x, y)

    def struct(self, index: int) -> str:
        members = list(enumerate(self.structs[index]))
        name = f"s{index}"
        fields = " ".join(f"{kind} m{at};" for at, kind in members)
        made = ", ".join(f"static_cast<{kind}>(short(x >> {at * 4}))" for at, kind in members)
        summed = " + ".join(f"word(long(s.m{at})) * {at * 2 + 3}" for at, _ in members)
        changed = f"m{self.random.randrange(len(members))}"
        return f"""struct {name} {{ {fields} }};
inline {name} make{index}(word x) {{ return {{{made}}}; }}
inline word sum({name} s) {{ return {summed}; }}
inline {name} mix({name} s, {name} t, word x) {{
  if (x & 4) return t;
  s.{changed} = t.{changed};
  return s;
}}
"""

    def statement(self, depth: int, names: list[str]) -> str:
        value = self.expression(self.random.randint(1, 2), names)
        index = self.random.randrange(len(self.structs))
        slot = f"t{index}[{self.random.choice(names)} % 3]"
        choice = self.random.randrange(8 if depth else 4)
        if choice < 2:
            return f"{self.random.choice('abc')} += {value};"
        if choice == 2:
            return f"v{index} = mix(v{index}, make{index}({value}), {self.random.choice(names)});"
        if choice == 3:
            return f"{slot} = mix({slot}, v{index}, {value});"
        if choice == 4:
            sides = [self.statement(depth - 1, names) for _ in range(2)]
            return f"if ({value} & 1) {{\n{sides[0]}\n}} else {{\n{sides[1]}\n}}"
        i = f"i{depth}"
        body = "\n".join(self.statement(depth - 1, [*names, i]) for _ in range(2))
        leave = self.random.choice(["", "if (a % 7 == 0) break;", "if (b % 5 == 0) continue;"])
        return f"for (word {i} = 0, n = {value} % 4; {i} < n; ++{i}) {{\n{leave}\n{body}\n}}"

    def source(self) -> str:
        names = ["a", "b", "c", "sum(v0)", "sum(v1)"]
        body = "\n".join(self.statement(depth, names) for depth in (0, 3, 1))
        return f"""namespace seed{self.seed} {{
{self.struct(0)}{self.struct(1)}
struct function {{
  s0 first = make0({self.random.getrandbits(63)});
  s1 second = make1({self.random.getrandbits(63)});
  word operator()(word a) const {{
    word b = a * a + 1, c = ~a;
    s0 v0 = mix(first, make0(a), a), t0[3] = {{first, v0}};
    s1 v1 = mix(make1(b), second, b), t1[3] = {{v1, second}};
{body}
    return a + 3 * b + 5 * c + sum(v0) + 7 * sum(v1) + sum(t0[a % 3]) + sum(t1[b % 3]);
  }}
}};
}}
"""


def main() -> None:
    first = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    seeds = range(first, first + COUNT)
    functions = ", ".join(f"seed{seed}::function" for seed in seeds)
    sources = "".join(Generator(seed).source() for seed in seeds)
    Path(sys.argv[1]).write_text(f"{sources}using random_functions = std::tuple<{functions}>;\n")


if __name__ == "__main__":
    main()
