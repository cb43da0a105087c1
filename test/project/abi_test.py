"""Compares what compiled programs rely on with abi.txt: exported symbols, layouts and enumerators.

Usage: abi_test.py CLANG PREFIX [--add]. With --add, new facts are appended and none is removed.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

RECORD = Path(__file__).with_name("abi.txt")
INTERFACES = {
    "libspoke.so": r"__spoke_|spoke::abi::|((typeinfo|typeinfo name|vtable) for )?sycl::",
    "libDPCTLSyclInterface.so": r"DPCTL",
}


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def symbol_facts(prefix):
    for library, interface in INTERFACES.items():
        path = prefix / "lib" / library
        yield "soname " + re.search(r"soname: \[(.*)\]", output_of("readelf", "-d", path))[1]
        for line in output_of("nm", "--dynamic", "--defined-only", "--demangle", path).splitlines():
            _, kind, name = line.split(maxsplit=2)
            assert re.match(interface, name), (
                f"{library} exports {name}, which is not its interface"
            )
            if kind != "W":  # an inline function, which its user has too
                yield f"symbol {name}"


def probes(node, scope):
    """C++ statements that print the facts about a declaration in clang's syntax tree."""
    kind, children = node.get("kind"), node.get("inner", [])
    name = f"{scope}::{node.get('name')}"
    if kind == "ClassTemplateDecl":
        pattern = next(child for child in children if child["kind"] == "CXXRecordDecl")
        yield from probes({**pattern, "name": node["name"] + "<void*>"}, scope)
    elif kind == "EnumDecl" and children:
        yield f'printf("size {name} %zu\\n", sizeof({name}));'
        for child in children:
            if child["kind"] == "EnumConstantDecl":
                value = f"{name}::{child['name']}"
                yield f'printf("value {value} %lld\\n", (long long){value});'
    elif kind == "CXXRecordDecl" and node.get("completeDefinition") and "name" in node:
        yield f'printf("size {name} %zu aligned to %zu\\n", sizeof({name}), alignof({name}));'
        for child in children:
            if child["kind"] == "FieldDecl" and "name" in child:
                field = f"{name}::{child['name']}"
                place = f"offsetof({name}, {child['name']}), sizeof({field})"
                yield f'printf("field {field} at %zu size %zu\\n", {place});'
            yield from probes(child, name)
    elif kind == "NamespaceDecl":
        for child in children:
            yield from probes(child, name)


def layout_facts(clang, prefix):
    headers = sorted((prefix / "include/sycl/abi").glob("*.hpp"))
    includes = "".join(f"#include <sycl/abi/{header.name}>\n" for header in headers)
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "probe.cpp"), Path(folder, "probe")
        compile_it = [
            clang,
            "-std=c++17",
            "-w",
            "-fno-access-control",
            f"-I{prefix}/include",
            source,
        ]
        source.write_text(includes)
        dump = [
            "-fsyntax-only",
            "-Xclang",
            "-ast-dump=json",
            "-Xclang",
            "-ast-dump-filter=spoke::abi",
        ]
        trees = json.loads("[" + output_of(*compile_it, *dump).replace("\n}\n{", "},{") + "]")
        body = "\n".join(line for tree in trees for line in probes(tree, "spoke"))
        source.write_text(
            f"{includes}#include <stddef.h>\n#include <stdio.h>\nint main() {{{body}}}"
        )
        output_of(*compile_it, "-o", program)
        return output_of(program).splitlines()


def main(clang, prefix, *options):
    facts = {*symbol_facts(Path(prefix)), *layout_facts(clang, Path(prefix))}
    recorded = set(RECORD.read_text().splitlines())
    if "--add" in options:
        recorded |= facts
        RECORD.write_text("".join(fact + "\n" for fact in sorted(recorded)))
    for fact in sorted(recorded - facts):
        print(f"No longer true, which breaks compiled programs: {fact}")
    for fact in sorted(facts - recorded):
        print(f"New; record it by running this with --add: {fact}")
    return facts != recorded


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
