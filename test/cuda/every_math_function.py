"""Compiles one kernel that uses every math function and intrinsic, with each math library given.

Usage: every_math_function.py SPOKE_LOWER MATH_FUNCTIONS_CPP LIBRARY...

The PTX must need nothing from outside. Where ptxas is installed, it must also assemble.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# A result, then parameters. T is the floating-point type.
Signature = tuple[str, ...]


def table(rows: dict[str, str]) -> dict[str, Signature]:
    return {
        name: tuple(types.split("|"))
        for names, types in rows.items()
        for name in names.split()
    }


C_SIGNATURES = table(
    {
        "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder": "T|T|T",
        "fma": "T|T|T|T",
        "ilogb": "i32|T",
        "ldexp scalbn": "T|T|i32",
        "llrint llround lrint lround": "i64|T",
        "frexp modf": "T|T|ptr",
        "remquo": "T|T|T|ptr",
        "sincos": "void|T|ptr|ptr",
    }
)

INTRINSICS = table(
    {
        "acos asin atan cos cosh exp exp10 exp2 log log10 log2 sin sinh tan tanh": "T|T",
        "canonicalize ceil fabs floor nearbyint rint round roundeven sqrt trunc": "T|T",
        "atan2 copysign pow maximum maximumnum maxnum minimum minimumnum minnum": "T|T|T",
        "fma fmuladd": "T|T|T|T",
        "ldexp powi": "T|T|i32",
        "llrint llround lrint lround fptosi.sat": "i64|T",
        "frexp": "{T, i32}|T",
        "modf sincos": "{T, T}|T",
    }
)


def calls(c_names: list[str]) -> Iterator[tuple[str, Signature]]:
    def with_type(signature: Signature, real: str) -> Signature:
        return tuple(each.replace("T", real) for each in signature)

    for name in c_names:
        signature = C_SIGNATURES.get(name, ("T", "T"))
        yield name, with_type(signature, "double")
        yield name + "f", with_type(signature, "float")
    for name, signature in INTRINSICS.items():
        for real in ("half", "float", "double"):
            yield "llvm." + name, with_type(signature, real)


def kernel(c_names: list[str]) -> str:
    declarations = []
    body = ["%memory = load ptr, ptr %closure"]
    for number, (name, (result, *parameters)) in enumerate(calls(c_names)):
        if not name.startswith("llvm."):
            declarations.append(f"declare {result} @{name}({', '.join(parameters)})")
        arguments = [f"%argument.{number}.{index}" for index in range(len(parameters))]
        body += [
            f"{a} = load volatile {p}, ptr %memory"
            for p, a in zip(parameters, arguments)
        ]
        call = f"call {result} @{name}({', '.join(map(' '.join, zip(parameters, arguments)))})"
        if result == "void":
            body.append(call)
        else:
            body.append(f"%result.{number} = {call}")
            body.append(f"store volatile {result} %result.{number}, ptr %memory")
    return "\n".join(
        [*declarations, "define void @kernel(ptr %closure) {", *body, "ret void", "}"]
    )


def main() -> None:
    spoke_lower, source, *libraries = sys.argv[1:]
    c_names = re.findall(r'"([a-z][a-z0-9]+)"', Path(source).read_text())
    if "tgamma" not in c_names:
        sys.exit(f"{source} does not list the math functions")
    ptxas = shutil.which("ptxas") or shutil.which("/usr/local/cuda/bin/ptxas")
    for library in libraries:
        command = [spoke_lower, "-arch=sm_75", "-assembly", f"-math-library={library}"]
        ptx = subprocess.check_output(command, input=kernel(c_names), text=True)
        if ".extern" in ptx or ".entry spoke_kernel" not in ptx:
            sys.exit(
                f"with {library}, the PTX is incomplete: {re.findall('.extern.*', ptx)}"
            )
        if ptxas:
            assemble = [ptxas, "-O0", "-arch=sm_90", "-o", "/dev/null", "/dev/stdin"]
            subprocess.run(assemble, input=ptx, text=True, check=True)


if __name__ == "__main__":
    main()
