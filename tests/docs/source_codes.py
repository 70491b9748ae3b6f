"""Finds every warning, error and fault code in Python source, without running it.

A code is a string that can reach a parameter or a field named `code`. It may be written in the
call, or come there through variables, constants, tables and the module's own functions. In a
tuple, the code is the first item.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from functools import cache

SHAPE = re.compile(r"[a-z][a-z0-9-]{2,}")
"""Three characters at least, since `struct`'s letters are called codes too."""
Function = ast.FunctionDef | ast.AsyncFunctionDef


class HiddenCodeError(Exception):
    """A code is made in a way that cannot be followed, so it might go unlisted."""


def codes_in(sources: Mapping[str, str]) -> dict[str, str]:
    """Each code, and a place that gives it. `sources` holds the files' text, by name."""
    modules = {name: ast.parse(text) for name, text in sources.items()}
    package = list(modules.values())
    shared = {name: at for name, at in _code_positions(package).items() if name[0] != "_"}
    codes = {}
    for name, module in modules.items():
        positions = shared | _code_positions([module])
        for scope, given in _given_as_code(module, module, positions):
            place = f"{name}:{given.lineno}"
            if _is_another_parameter(given, scope):
                raise HiddenCodeError(f"{place}: name the parameter {ast.unparse(given)} `code`")
            try:
                strings = list(_Search(module, package).strings(given, scope))
            except HiddenCodeError as hidden:
                raise HiddenCodeError(f"{place}: {hidden}") from None
            codes.update({string: place for string in strings if SHAPE.fullmatch(string)})
    return codes


def _is_another_parameter(given: ast.expr, scope: ast.AST) -> bool:
    """Only a parameter named `code` is followed to its callers."""
    parameters = {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)} - {"code"}
    return isinstance(given, ast.Name) and isinstance(scope, Function) and given.id in parameters


def _last_name(node: ast.AST) -> str:
    return getattr(node, "attr", "") or getattr(node, "id", "")


def _parameters(node: Function | ast.ClassDef) -> list[str]:
    """Those that can be given by position. A class with no `__init__` takes its fields."""
    if isinstance(node, Function):
        names = [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
        return [name for name in names if name not in ("self", "cls")]
    for member in node.body:
        if isinstance(member, Function) and member.name == "__init__":
            return _parameters(member)
    return [ast.unparse(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]


def _code_positions(modules: list[ast.Module]) -> dict[str, set[int]]:
    """Which argument is the code, for each name of a function or a class that takes one."""
    nodes = [node for module in modules for node in ast.walk(module)]
    positions: dict[str, set[int]] = {}
    for node in nodes:
        if isinstance(node, Function | ast.ClassDef) and "code" in _parameters(node):
            positions.setdefault(node.name, set()).add(_parameters(node).index("code"))
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    while heirs := {
        heir.name: positions[base]
        for heir in classes
        for base in map(_last_name, heir.bases)
        if base in positions and heir.name not in positions
    }:
        positions.update(heirs)
    return positions


def _given_as_code(
    node: ast.AST, scope: ast.AST, positions: dict[str, set[int]]
) -> Iterator[tuple[ast.AST, ast.expr]]:
    """Each argument or default for a `code`, with the function or the module that it is in."""
    given: list[ast.expr] = []
    match node:
        case ast.Call(func, args, keywords):
            given += [args[n] for n in positions.get(_last_name(func), ()) if n < len(args)]
            given += [each.value for each in keywords if each.arg == "code"]
        case ast.arguments(args=args, defaults=defaults):
            pairs = [
                *zip(reversed(args), reversed(defaults), strict=False),
                *zip(node.kwonlyargs, node.kw_defaults, strict=True),
            ]
            given += [default for each, default in pairs if each.arg == "code" and default]
        case ast.AnnAssign(target=ast.Name("code"), value=ast.expr() as default):
            given.append(default)
        case ast.ClassDef(bases=bases):
            inherited = {n for base in bases for n in positions.get(_last_name(base), ())}
            positions = positions | {"__init__": inherited}
    yield from ((scope, each) for each in given)
    if isinstance(node, Function) and isinstance(scope, ast.Module):
        scope = node
    for child in ast.iter_child_nodes(node):
        yield from _given_as_code(child, scope, positions)


@cache
def _bindings(scope: ast.AST) -> dict[str, list[ast.expr]]:
    """What each name in a function, or at the top of a module, gets its value from."""
    bound: dict[str, list[ast.expr]] = {}
    for node in scope.body if isinstance(scope, ast.Module) else ast.walk(scope):
        match node:
            case (
                ast.Assign(targets=[target, *_], value=value)
                | ast.AnnAssign(target=target, value=ast.expr() as value)
                | ast.NamedExpr(target=target, value=value)
                | ast.For(target=target, iter=value)
                | ast.comprehension(target=target, iter=value)
            ):
                for name in ast.walk(target):
                    if isinstance(name, ast.Name):
                        bound.setdefault(name.id, []).append(value)
    return bound


class _Search:
    """Follows one expression back to the strings that it can be."""

    def __init__(self, module: ast.Module, package: list[ast.Module]) -> None:
        self._module = module
        self._package = package
        self._seen: set[ast.AST] = set()

    def strings(self, node: ast.AST, scope: ast.AST) -> Iterator[str]:
        if node in self._seen:
            return
        self._seen.add(node)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        for origin, its_scope in self._origins(node, scope):
            yield from self.strings(origin, its_scope)

    def _origins(self, node: ast.AST, scope: ast.AST) -> list[tuple[ast.expr, ast.AST]]:
        match node:
            case ast.JoinedStr() | ast.BinOp(op=ast.Add() | ast.Mod()):
                raise HiddenCodeError(f"write the code {ast.unparse(node)} as whole strings")
            case ast.Name(name):
                return self._named(name, scope)
            case ast.Attribute(attr=name) if name.isupper():
                return self._named(name, self._module)
            case ast.Call(ast.Attribute(table, "get" | "items" | "values"), args):
                parts = [table, *args[1:]]
            case ast.Call(func):
                return self._returned(_last_name(func))
            case ast.Tuple([ast.Tuple(), *_] as parts) | ast.List(parts):
                pass
            case ast.Tuple([part, *_]) | ast.Starred(part) | ast.Subscript(part) | ast.Await(part):
                parts = [part]
            case ast.IfExp(_, body, orelse):
                parts = [body, orelse]
            case ast.BoolOp(values=parts) | ast.Dict(values=parts):
                pass
            case _:
                parts = []
        return [(part, scope) for part in parts]

    def _named(self, name: str, scope: ast.AST) -> list[tuple[ast.expr, ast.AST]]:
        for nearest in (scope, self._module):
            if values := _bindings(nearest).get(name):
                return [(value, nearest) for value in values]
        if name.isupper():  # A constant of another module.
            return [(v, other) for other in self._package for v in _bindings(other).get(name, [])]
        return []

    def _returned(self, name: str) -> list[tuple[ast.expr, ast.AST]]:
        return [
            (node.value, function)
            for function in ast.walk(self._module)
            if isinstance(function, Function) and function.name == name
            for node in ast.walk(function)
            if isinstance(node, ast.Return) and node.value
        ]
