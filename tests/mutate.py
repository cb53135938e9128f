"""Plants one fault at a time in the counting rules, and lists those that no test notices.

Run `python tests/mutate.py [MODULE…]` after changing a rule. It takes minutes and needs `fork`.
"""

import ast
import copy
import os
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
MODULES = [
    "checks/counting",
    "checks/facts",
    "checks/basis",
    "checks/links",
    "figures/shares",
    "figures/summary",
    "figures/violations",
    "stats/wilson",
]
TESTS = [
    "checks/test_cases.py",
    "checks/test_links.py",
    "figures/test_summary.py",
    "checks/test_rules.py",
    "history/test_ledger.py",
    "scoring/test_agreement.py",
]
SWAPS = {
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt],
    ast.Lt: [ast.LtE],
    ast.LtE: [ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
}


def faults(node):
    """Wrong versions of one expression."""
    if isinstance(node, ast.Compare):
        for wrong in SWAPS.get(type(node.ops[0]), ()):
            yield ast.Compare(node.left, [wrong(), *node.ops[1:]], node.comparators)
    elif isinstance(node, ast.BinOp):
        yield from (ast.BinOp(node.left, op(), node.right) for op in SWAPS.get(type(node.op), ()))
    elif isinstance(node, ast.BoolOp):
        for at in range(len(node.values)):
            rest = node.values[:at] + node.values[at + 1 :]
            yield ast.BoolOp(node.op, rest) if rest[1:] else rest[0]
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield node.operand
    elif isinstance(node, ast.IfExp):
        yield from (node.body, node.orelse)
    elif isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        yield ast.Constant(not node.value if isinstance(node.value, bool) else node.value + 1)
    elif isinstance(node, ast.Name) and node.id in ("min", "max"):
        yield ast.Name("max" if node.id == "min" else "min", ast.Load())


def mutants(path):
    tree = ast.parse(path.read_bytes())
    for at, node in enumerate(ast.walk(tree)):
        for wrong in faults(node):
            mutant = copy.deepcopy(tree)
            target = list(ast.walk(mutant))[at]
            target.__class__ = type(wrong)
            vars(target).update(vars(wrong))
            yield f"{path.name}:{node.lineno}: {ast.unparse(node)} → {ast.unparse(wrong)}", mutant


def tests_pass(path, tree):
    """Run the tests in a child process in which the module at `path` has this code."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    code, load = compile(ast.unparse(tree), path, "exec"), SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda self, name: (
        code if self.path == str(path) else load(self, name)
    )
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["-xq", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"]
    return os._exit(pytest.main([*options, *(str(ROOT / "tests" / name) for name in TESTS)]))


if __name__ == "__main__":
    import pydantic.main  # noqa: F401 - imported once, before the forks

    planted = survived = 0
    for module in sys.argv[1:] or MODULES:
        source = ROOT / "evalcore" / f"{module}.py"
        assert tests_pass(source, ast.parse(source.read_bytes())), "The tests fail with no fault."
        for description, mutated in mutants(source):
            planted += 1
            if tests_pass(source, mutated):
                survived += 1
                print(description, flush=True)
    print(f"{planted} faults planted, {survived} not noticed")
