"""The genetic solvers and questions, against enumeration and scipy."""

import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, rankdata

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_solvers.genetic import chromosomes, search, selection
from mlrd_solvers.working import path

FEW = settings(max_examples=30)
fitnesses = st.lists(st.integers(1, 6), min_size=1, max_size=6)


def selected(**fields):
    return solve("genetic-selection", fields).as_json()


def exact(values):
    return [Fraction(value) for value in values]


@FEW
@given(fitnesses, st.integers(1, 3), st.booleans())
def test_tournaments_match_every_possible_draw(fitness, size, replacement):
    everyone, size = range(len(fitness)), size if replacement else min(size, len(fitness))
    draws = list(product(everyone, repeat=size) if replacement else combinations(everyone, size))
    wins = Counter()
    for entrants in draws:
        top = [at for at in entrants if fitness[at] == max(fitness[other] for other in entrants)]
        for at in top:
            wins[at] += Fraction(1, len(top) * len(draws))
    found = selected(fitness=fitness, tournament_size=size, replacement=replacement)
    assert exact(found["tournament"]) == [wins[at] for at in everyone]


@FEW
@given(fitnesses)
def test_ranks_match_scipy_and_spins_match_a_bag_of_tickets(fitness):
    tickets = [str(at) for at, held in enumerate(fitness, 1) for _ in range(held)]
    found = selected(fitness=fitness, spins=[f"{at}/{len(tickets)}" for at in range(len(tickets))])
    assert found["picked"] == tickets
    assert exact(found["roulette"]) == [Fraction(tickets.count(name), len(tickets)) for name in found["names"]]
    assert list(map(float, exact(found["rank"]))) == pytest.approx(rankdata(fitness) / rankdata(fitness).sum())


@FEW
@given(st.integers(1, 99), st.integers(1, 4), st.integers(0, 4))
def test_takeover_and_random_search_match_the_binomial(percent, size, generations):
    share = percent / 100
    assert float(search.random_success(Fraction(percent, 100), size)) == pytest.approx(binom.sf(0, size, share))
    for _ in range(generations):
        share = binom.sf(0, size, share)
    assert float(selection.share_after(Fraction(percent, 100), size, generations)) == pytest.approx(share)


@FEW
@given(st.lists(st.integers(2, 9), min_size=1, max_size=3), st.data())
def test_an_encoding_numbers_each_configuration_once(sizes, data):
    code = chromosomes.Encoding(tuple(chromosomes.Gene(5, 3, size) for size in sizes))
    strings = ["".join(bits) for bits in product("01", repeat=code.length)]
    listed = list(product(*([5 + 3 * at for at in range(size)] for size in sizes)))
    assert list(filter(None, map(code.decode, strings))) == listed
    values, at = data.draw(st.sampled_from(listed)), data.draw(st.integers(1, code.length))
    damaged = path("", chromosomes.flip(code.encode(values), [at]), "01")
    assert tuple(map(int, code.reading(damaged, [at]))) == values


def test_mutation_chances_are_binomial_and_gray_neighbours_are_one_flip_apart():
    by_flips = Counter()
    for after in range(16):
        chance = chromosomes.mutation_chance("0110", f"{after:04b}", Fraction(1, 5))
        by_flips[(after ^ 0b0110).bit_count()] += float(chance)
    assert [by_flips[flips] for flips in range(5)] == pytest.approx(binom.pmf(range(5), 4, 0.2))
    assert {(chromosomes.gray(at) ^ chromosomes.gray(at + 1)).bit_count() for at in range(63)} == {1}


@FEW
@given(st.lists(st.text("01", min_size=5, max_size=5), min_size=1, max_size=4))
def test_repeated_crossover_reaches_exactly_the_shared_schema(population):
    reached = set(population)
    for _ in range(4):
        pairs = product(list(reached), list(reached), range(1, 5))
        reached |= {child for pair in pairs for child in chromosomes.crossover(*pair)}
    schema = chromosomes.shared_schema(population)
    assert reached == {bits for at in range(32) if chromosomes.matches(schema, bits := f"{at:05b}")}


@FEW
@given(st.permutations("1234567"), st.permutations("1234567"), st.integers(1, 5))
def test_order_crossover_keeps_a_stretch_and_the_donors_order(keeper, donor, start):
    child = list(chromosomes.order_crossover("".join(keeper), "".join(donor), start, start + 2))
    assert child[start - 1 : start + 2] == keeper[start - 1 : start + 2]
    rest = child[: start - 1] + child[start + 2 :]
    assert sorted(child) == sorted(keeper)
    assert rest == sorted(rest, key=donor.index)


@FEW
@given(st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=8))
def test_weighted_sums_find_the_front_except_above_its_chords(points):
    scores = {str(point): point for point in points}
    front = {name: scores[name] for name, rivals in search.dominators(scores).items() if not rivals}
    found = set()
    for a, b in product(range(1, 8), repeat=2):
        least = min(a * t + b * s for t, s in points)
        found |= {name for name, (t, s) in scores.items() if a * t + b * s == least}
    assert found == set(front) - set(search.above_chords(front))


def test_the_invalid_offspring_part_has_exactly_one_child_past_the_limit():
    checked = 0
    for seed in range(60):
        question, _ = draw(Order(catalogue.topic("genetic"), seed, "standard", "genetic.operators", stage="critique"))
        part = question.parts[0]
        for claim in filter(None, (re.search(r"false.*> ([\d\s]+)", point.text) for point in part.points)):
            limit = int(re.sub(r"\D", "", claim[1]))
            assert sorted(int(answer.exact) > limit for answer in part.answers) == [False, True]
            checked += 1
    assert checked


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"fitness": []}, "empty"),
        ({"fitness": [1] * 1001}, "limit"),
        ({"fitness": [1, 2], "names": ["A"]}, "names"),
        ({"fitness": [1, 2], "names": ["A", "A"]}, "twice"),
        ({"fitness": [1, 2], "tournament_size": 0}, "at least 1"),
        ({"fitness": [1, 2], "tournament_size": 3, "replacement": False}, "needs replacement"),
        ({"fitness": [1, 2], "spins": [1]}, "less than 1"),
        ({"fitness": [-1, 2], "spins": ["0.5"]}, "negative"),
    ],
)
def test_impossible_data_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        selected(**fields)


@pytest.mark.parametrize(("fitness", "remark"), [([-1, 2], "negative"), ([0, 0], "zero")])
def test_an_undefined_wheel_leaves_rank_and_tournament(fitness, remark):
    found = solve("genetic-selection", {"fitness": fitness})
    assert remark in found.script.remarks[0]
    assert "roulette" not in found.as_json()
    assert sum(exact(found.as_json()["tournament"])) == 1


def test_ties_are_remarked_on():
    assert "tied" in solve("genetic-selection", {"fitness": [2, 2, 5]}).script.remarks[0]


@pytest.mark.parametrize("text", ["name,fitness\nA,1\nB,3\n", "A,B\n1,3\n", "1\n3\n", "f\n1\n3\n", "id,f\n7,1\n8,3\n"])
def test_a_table_may_be_a_column_or_a_row(tmp_path, text):
    (tmp_path / "data.csv").write_text(text)
    fields = read_fields(find_method("genetic-selection")[0], tmp_path / "data.csv")
    assert exact(selected(**fields)["roulette"]) == [Fraction(1, 4), Fraction(3, 4)]


def test_the_largest_population_is_solved_exactly():
    found = selected(fitness=list(range(1, 1001)), tournament_size=50)
    assert [sum(exact(found[scheme])) for scheme in ("roulette", "rank", "tournament")] == [1, 1, 1]
