"""The shared matrix working, against numpy and sympy."""

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from mlrd_author.maths.parse import parse
from mlrd_solvers import matrices
from mlrd_solvers.errors import Unsolvable

SMALL = st.integers(-3, 3)


def tables(height, width, entries=SMALL):
    return st.lists(st.lists(entries, min_size=width, max_size=width), min_size=height, max_size=height)


def values(rows):
    return [[entry.result for entry in row] for row in rows]


@given(tables(2, 3), tables(3, 2))
def test_products_match_numpy(a, b):
    assert values(matrices.matmul(a, b)) == (np.array(a) @ b).tolist()
    assert values([matrices.matvec(b, b[0])]) == [(np.array(b) @ b[0]).tolist()]
    assert values(matrices.outer(a[0], b[0])) == np.outer(a[0], b[0]).tolist()


@given(tables(3, 2))
def test_two_by_two_working_matches_sympy(rows):
    *square, right = rows
    oracle = sympy.Matrix(square)
    assert matrices.determinant(square).result == oracle.det()
    if oracle.det():
        assert values(matrices.inverse(square)) == oracle.inv().tolist()
        assert values([matrices.cramer(square, right)]) == [list(oracle.solve(sympy.Matrix(right)))]
    else:
        with pytest.raises(Unsolvable):
            matrices.inverse(square)


@given(st.integers(1, 4).flatmap(lambda n: tables(n + 1, n, st.fractions(-2, 2, max_denominator=3))))
def test_a_system_is_solved_exactly_unless_it_is_singular(rows):
    *square, right = rows
    if sympy.Matrix(square).det():
        assert list(np.array(square) @ matrices.solve_linear(square, right)) == right
    else:
        with pytest.raises(Unsolvable):
            matrices.solve_linear(square, right)


def test_a_printed_matrix_keeps_its_shape():
    (tree,) = parse(matrices.pmatrix([["1", "2", "3"], ["4", "5", "6"]])).children
    assert [len(row.children) for row in tree.children] == [3, 3]
