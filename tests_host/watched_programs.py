"""Rewrites a random program as plain Python that keeps its promises, and watches its sizes.

The result runs as typed on any firmware, and shares nothing with the compiler. So it says what a
call that breaks a promise must do there, even if the program catches the error and goes on.
"""

import ast

from tests_device.support import script

_INTEGERS = ("Int32", "Int64")


def watched(source):
    """The module, after on_board/fast_watching.py, whose `seen` tells what each call met."""
    tree = ast.parse(source)
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        if function.decorator_list:
            _Watcher(function).rewrite()
    return script("fast_watching") + ast.unparse(ast.fix_missing_locations(tree))


def _call(function, *arguments):
    return ast.Call(ast.parse(function, mode="eval").body, list(arguments), [])


class _Watcher(ast.NodeTransformer):
    """Of one function. No scope within it may have a variable with the name of a promised one."""

    def __init__(self, function):
        self.function = function
        annotated = [(each.arg, each.annotation) for each in function.args.args]
        annotated += [
            (node.target.id, node.annotation)
            for node in ast.walk(function)
            if isinstance(node, ast.AnnAssign)
        ]
        annotations = {name: node.id for name, node in annotated if node}
        self.integers = {name: kind for name, kind in annotations.items() if kind in _INTEGERS}
        self.buffers = {name: kind for name, kind in annotations.items() if "Array" in kind}

    def rewrite(self):
        self.generic_visit(self.function)
        start = [f"promised = PromisedLocals({self.integers})"]
        for parameter in self.function.args.args:
            if parameter.arg in self.integers:
                start.append(f"promised[{parameter.arg!r}] = {parameter.arg}")
        self.function.body[:0] = ast.parse("\n".join(start)).body

    def visit_Name(self, node):
        if node.id in self.integers:
            return ast.Subscript(ast.Name("promised"), ast.Constant(node.id), node.ctx)
        return node

    def visit_AnnAssign(self, node):
        return ast.Assign([self.visit(node.target)], self.visit(node.value))

    def visit_NamedExpr(self, node):
        if node.target.id in self.integers:
            return _call("promised.assign", ast.Constant(node.target.id), self.visit(node.value))
        return self.generic_visit(node)

    def visit_Subscript(self, node):
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store) and isinstance(node.value, ast.Name):
            annotation = self.buffers.get(node.value.id)
            if annotation:
                node.value = _call("PromisedItems", node.value, ast.Constant(annotation))
        return node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Mult):
            return _call("product", node.left, node.right)
        if isinstance(node.op, ast.Add | ast.Pow | ast.LShift):
            return _call("bounded", node)
        return node

    def visit_AugAssign(self, node):
        self.generic_visit(node)
        if not isinstance(node.target, ast.Name):
            node.value = _call("bounded", node.value)
            return node
        variable = ast.Name(node.target.id)
        if isinstance(node.op, ast.Mult):
            node.value = _call("multiplier", variable, node.value)
        return [node, ast.Expr(_call("bounded", variable))]
