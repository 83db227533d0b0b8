"""A simulated student, who works through a stored graph with a calculator. It shares no code with the marker."""

import math
import random
from fractions import Fraction

ARITHMETIC = {
    "add": lambda *terms: sum(terms),
    "sub": lambda a, b: a - b,
    "mul": lambda *factors: math.prod(factors),
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    "pow": lambda a, b: a**b if b.denominator == 1 else math.pow(a, b),
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "log": math.log,
    "tanh": math.tanh,
    "abs": abs,
    "max": max,
    "min": min,
    "floor": math.floor,
    "ceil": math.ceil,
    "choose": lambda n, k: math.comb(int(n), int(k)),
}


def three_figures(value):
    if value.denominator == 1:
        return value
    unit = Fraction(10) ** (math.floor(math.log10(abs(value))) - 2)
    return (1 if value > 0 else -1) * math.floor(abs(value) / unit + Fraction(1, 2)) * unit


def _discrete(op, args, names):
    if op in ("argmax", "argmin"):
        best = (max if op == "argmax" else min)(args)
        if args.count(best) > 1:
            raise ArithmeticError("a tie")
        return names[args.index(best)]
    if op == "decide":
        a, b = args
        return names[1] if {"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[names[0]] else names[2]
    if op == "switch":
        return args[1 + names.index(args[0])] if args[0] in names else args[1 + len(names)]
    if op == "group":
        return [
            [name for name, value in zip(names, args, strict=True) if value == block] for block in sorted(set(args))
        ]
    return {
        "name": lambda: names[0],
        "item": lambda: args[0][int(names[0])],
        "component": lambda: args[0][int(names[0])],
        "members": lambda: [name for name, value in zip(names, args, strict=True) if value == "yes"],
        "contains": lambda: "yes" if names[0] in args[0] else "no",
        "same": lambda: "yes" if args[0] == args[1] else "no",
        "sequence": lambda: list(args),
        "vector": lambda: list(args),
    }.get(op, lambda: args[0])()


def work(question, rounds=lambda: False, replaced=None):
    values = []
    for index, node in enumerate(question.working):
        args = [values[arg] for arg in node.args]
        try:
            if node.op == "num":
                value = Fraction(node.names[0])
            elif node.op in ARITHMETIC:
                value = ARITHMETIC[node.op](*args)
                value = Fraction(f"{value:.13g}") if isinstance(value, float) else Fraction(value)
                value = three_figures(value) if rounds() else value
            else:
                value = None if None in args and node.op != "switch" else _discrete(node.op, args, node.names)
        except (ArithmeticError, ValueError, TypeError, IndexError, AttributeError):
            value = None
        values.append((replaced or {}).get(index, value))
    return values


def _typed(value):
    if isinstance(value, Fraction):
        return str(value) if value.denominator < 10**6 else f"{float(value):.12g}"
    if isinstance(value, list):
        return (
            " | ".join(map(_typed, value))
            if value and isinstance(value[0], list)
            else ", ".join(map(_typed, value)) or "none"
        )
    return value


def _sheet(question, values):
    answers = (answer for part in question.parts for answer in part.answers)
    return {answer.label: _typed(values[answer.node]) for answer in answers}


def three_figure_answers(question, share_rounded):
    chance = random.Random(question.arithmetic)
    return _sheet(question, work(question, lambda: chance.random() < share_rounded))


def with_wrong_step(question, answer):
    """Every answer after one plausible error; None where that error would make nonsense of the rest."""
    right = work(question)[answer.node]
    if right in (0, 1, -1):
        return None
    wrong = right + 1 + abs(right) // 20 if right.denominator == 1 else three_figures(right * Fraction(4, 5))
    typed = _sheet(question, work(question, replaced={answer.node: wrong}))
    return None if None in typed.values() else typed
