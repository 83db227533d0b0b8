"""The clustering solvers against scikit-learn and brute force, and the cases that the questions promise."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.cluster import KMeans

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.marking.marker import EARNS, mark_question
from mlrd_author.maths.to_text import text_of
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method, solve
from mlrd_author.streams import Stream
from mlrd_bank.clustering.draw import elbow_curve, rival_starts
from mlrd_bank.clustering.family import FAMILY
from mlrd_solvers.clustering import kmeans, lloyd
from mlrd_solvers.working import num

POINT = st.tuples(st.integers(-20, 20), st.integers(-20, 20))
POINTS = st.lists(POINT, min_size=4, max_size=9, unique=True)
FEW = settings(max_examples=30)


def results(method, **fields):
    return solve(method, fields).as_json()


def floats(values):
    return [float(Fraction(value)) for value in values]


def named(points):
    return {f"p{index}": tuple(map(num, point)) for index, point in enumerate(points)}


def wording(question):
    part = question.parts[0]
    return " ".join(text_of(block.prose) for block in (*part.lead, *part.prompt))


def drills(skill, part, count=6):
    stage = next(spec.stage for spec in FAMILY.parts if spec.name == part)
    orders = (
        Order(catalogue.topic("clustering"), seed, skill=f"clustering.{skill}", stage=stage) for seed in range(200)
    )
    found = (pair for pair in map(draw, orders) if pair[1].draft.plan.slots[0].spec.name == part)
    chosen = list(itertools.islice(found, count))
    assert len(chosen) == count
    return chosen


@FEW
@given(POINTS, st.integers(1, 3))
def test_k_means_agrees_with_scikit_learn(points, k):
    found = lloyd.trace(points, points[:k])
    assume(not found.ties and all(len(set(state.labels)) == k for state in found.states))
    oracle = KMeans(k, init=np.array(points[:k], float), n_init=1, tol=0).fit(np.array(points, float))
    assert list(found.final.labels) == list(oracle.labels_)
    assert float(found.final.wcss) == pytest.approx(oracle.inertia_)
    assert np.array(found.final.centroids, float) == pytest.approx(oracle.cluster_centers_)


@FEW
@given(POINTS, st.lists(POINT, min_size=1, max_size=3))
def test_the_working_matches_the_fast_run_even_with_ties_and_empty_clusters(points, start):
    states = lloyd.trace(points, start).states
    for state, iteration in zip(states, kmeans.run(named(points), start, len(states)), strict=True):
        assert [int(best.result) - 1 for best in iteration.assignment.nearest.values()] == list(state.labels)
        assert tuple(centroid.result for centroid in iteration.centroids) == state.centroids
        assert iteration.wcss.result == state.wcss
    assert all(later.wcss <= earlier.wcss for earlier, later in itertools.pairwise(states))


@FEW
@given(POINTS, st.integers(1, 2))
def test_seeding_follows_the_squared_distance_to_the_nearest_centre(points, count):
    weights = metrics.pairwise_distances(points[count:], points[:count]).min(axis=1) ** 2
    found = kmeans.seeding(named(points), list(named(points))[:count])
    assert list(map(float, found.chances.values())) == pytest.approx(weights / weights.sum())


@FEW
@given(POINTS)
def test_absorbing_a_point_gives_the_mean_of_all(points):
    (only,) = kmeans.run(named(points[1:]), points[:1], 1)
    moved = kmeans.absorb("m", only.centroids[0], only.sizes[0], points[0])
    assert list(map(float, moved.result)) == pytest.approx(np.mean(points, axis=0))


@FEW
@given(st.lists(st.integers(1, 200), min_size=2, max_size=4))
def test_soft_memberships_are_inverse_to_the_squared_distances(squares):
    shares = [share.result for share in kmeans.soft_memberships(list(map(num, squares)))]
    assert sum(shares) == 1
    assert len({share * square for share, square in zip(shares, squares, strict=True)}) == 1


@FEW
@given(
    st.lists(st.tuples(POINT, st.integers(0, 2)), min_size=4, max_size=8), st.sampled_from(["euclidean", "manhattan"])
)
def test_silhouettes_agree_with_scikit_learn(rows, metric):
    points, labels = map(list, zip(*rows, strict=True))
    assume(len(set(labels)) > 1)
    found = results("silhouette", points=points, labels=labels, metric=metric)
    assert floats(found["s"]) == pytest.approx(metrics.silhouette_samples(points, labels, metric=metric), abs=1e-7)


def test_the_centroid_form_measures_to_the_means():
    found = results("silhouette", points=[[0], [2], [10]], labels=[1, 1, 2], form="centroid")
    assert found["s"] == ["9/10", "7/8", "0"]


@FEW
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=2, max_size=14))
def test_agreement_agrees_with_scikit_learn(rows):
    gold, clusters = map(list, zip(*rows, strict=True))
    found = results("cluster-agreement", gold=gold, clusters=clusters)
    expected = {
        "purity": metrics.cluster.contingency_matrix(gold, clusters).max(axis=0).sum() / len(gold),
        "rand": metrics.rand_score(gold, clusters),
        "ari": metrics.adjusted_rand_score(gold, clusters),
        "mi_nats": metrics.mutual_info_score(gold, clusters),
        "nmi_arithmetic": metrics.normalized_mutual_info_score(gold, clusters),
        "nmi_geometric": metrics.normalized_mutual_info_score(gold, clusters, average_method="geometric"),
    }
    assert floats(found[name] for name in expected) == pytest.approx(list(expected.values()), abs=1e-9)
    ordered = metrics.pair_confusion_matrix(gold, clusters).ravel()
    assert [2 * found[name] for name in ("tn", "fp", "fn", "tp")] == list(ordered)


def test_rival_starts_converge_to_different_optima_and_either_may_win():
    verdicts = set()
    for seed in range(20):
        values, start, rival = rival_starts(Stream(seed), 5)
        own = KMeans(2, init=np.array([values[i] for i in start], float), n_init=1).fit(np.array(values, float))
        assert own.inertia_ != pytest.approx(float(rival.final.wcss))
        verdicts.add(own.inertia_ < rival.final.wcss)
    assert verdicts == {True, False}


def test_an_elbow_curve_falls_and_bends_most_at_its_elbow():
    for seed in range(100):
        bend, values = elbow_curve(Stream(seed))
        falls = -np.diff(values)
        assert min(falls) > 0 > max(np.diff(falls))
        assert np.argmax(falls[:-1] / falls[1:]) + 2 == bend


def test_the_bound_on_iterations_is_a_short_power():
    for question, _ in drills("convergence", "convergence"):
        size, k = map(int, re.search(r"n = (\d+) \w+ and K = (\d)", wording(question)).groups())
        assert int(question.parts[0].answers[0].exact) == k**size < 10**6


def test_enough_genuine_items_just_bring_the_outliers_chance_below_a_quarter():
    for question, _ in drills("k-means-plus-plus", "seeding_outlier"):
        size, typical = map(int, re.search(r"There are (\d+) .* averages (\d+)", wording(question)).groups())
        chance, *needed = (Fraction(answer.exact) for answer in question.parts[0].answers)
        weight = size * typical * chance / (1 - chance)
        assert chance > Fraction(1, 4)
        for n in needed:
            assert weight / (weight + n * typical) < Fraction(1, 4) <= weight / (weight + (n - 1) * typical)


def test_the_honest_clustering_beats_the_singletons():
    for question, drawn in drills("nmi", "singletons"):
        rows = enumerate(drawn.draft.case.batch.counts)
        gold, clusters = zip(*((j, k) for k, row in rows for j, n in enumerate(row) for _ in range(n)), strict=True)
        trick = metrics.normalized_mutual_info_score(gold, range(len(gold)))
        assert float(question.parts[0].answers[-1].shown) == pytest.approx(trick, abs=1e-3)
        assert metrics.normalized_mutual_info_score(gold, clusters) > trick + 0.02


def test_printed_centroids_are_the_means_of_their_clusters():
    for _, drawn in drills("online", "online"):
        case = drawn.draft.case
        for held, size, centroid in zip(case.members, case.sizes, case.centroids, strict=True):
            assert int(size) == len(held)
            assert list(map(float, centroid.result)) == pytest.approx(np.mean([case.coordinates[n] for n in held], 0))


def test_rescaling_always_moves_the_new_point():
    for _, drawn in drills("scaling", "scaling"):
        before, after = (answer.result for answer in drawn.draft.answers if answer.kind == "choice")
        assert before != after


def test_a_centroid_follows_through_from_the_candidates_own_clusters():
    for question, drawn in drills("k-means", "k_means"):
        case = drawn.draft.case
        answers = question.parts[0].answers[: 2 * case.k]
        clusters = [list(cluster.result) for cluster in case.run[0].clusters]
        assert clusters != [list(cluster.result) for cluster in case.final.clusters]
        largest = max(clusters, key=len)
        clusters[clusters.index(largest) - 1].append(largest.pop())
        means = [
            [Fraction(sum(case.coordinates[name][axis] for name in held), len(held)) for axis in (0, 1)]
            for held in clusters
        ]
        typed = [", ".join(held) for held in clusters] + [f"({x}, {y})" for x, y in means]
        marked = mark_question(question, {answer.label: text for answer, text in zip(answers, typed, strict=True)})
        verdicts = [answer.verdict for answer in marked[0].answers[case.k : 2 * case.k]]
        assert set(verdicts) <= set(EARNS)
        assert set(verdicts) != {"correct"}


def test_an_empty_cluster_and_a_tie_are_reported():
    found = results("k-means", points=[[0], [1], [2]], initial_centroids=[[0], [2], [50]])
    assert found["labels"] == [0, 0, 1]
    assert found["centroids"][2] == ["50"]
    assert "point 2 is tied between clusters 1 and 2" in found["remarks"][0]
    assert "Cluster 3 is empty" in found["remarks"][1]


def test_large_data_gets_results_and_short_working():
    points = np.random.default_rng(1).normal(size=(400, 3)).round(4)
    solution = solve("k-means", {"points": points.tolist(), "k": 4})
    oracle = KMeans(4, init=points[:4], n_init=1, tol=0).fit(points)
    assert solution.as_json()["labels"] == list(oracle.labels_)
    assert len(solution.document().blocks) < 15


@pytest.mark.parametrize(
    ("method", "fields", "field"),
    [
        ("k-means", {"points": [], "k": 1}, "points"),
        ("k-means", {"points": [[1, 2], [3]], "k": 1}, "points"),
        ("k-means", {"points": [[1], [1]], "k": 2}, "k"),
        ("k-means", {"points": [[1], [2]]}, "k"),
        ("k-means", {"points": [[1], [2]], "k": 2, "initial_centroids": [[1]]}, "initial_centroids"),
        ("k-means", {"points": [[1], [2]], "k": 1, "names": ["a", "a"]}, "names"),
        ("k-means", {"points": [[1]] * 5001, "k": 1}, "points"),
        ("silhouette", {"points": [[1], [2]], "labels": [1, 1]}, "labels"),
        ("silhouette", {"labels": [1, 2]}, "points"),
        ("silhouette", {"distances": [[0, 1], [2, 0]], "labels": [1, 2]}, "distances"),
        ("silhouette", {"distances": [[0, -1], [-1, 0]], "labels": [1, 2]}, "distances"),
        ("silhouette", {"distances": [[0, 1], [1, 0]], "labels": [1, 2], "form": "centroid"}, "form"),
        ("cluster-agreement", {"gold": [1], "clusters": [1]}, "gold"),
        ("cluster-agreement", {"gold": [1, 2], "clusters": [1]}, "clusters"),
    ],
)
def test_impossible_data_is_refused_by_field(method, fields, field):
    with pytest.raises(InputError, match=f"^{field}: "):
        solve(method, fields)


@pytest.mark.parametrize(
    ("method", "text", "name", "expected"),
    [
        ("k-means", "name,x\nA,0\nB,2\nC,9\ncentroid 1,0\ncentroid 2,2\n", "labels", [0, 0, 1]),
        ("silhouette", "name,x,cluster\nA,0,p\nB,2,p\nC,10,q\n", "s", ["4/5", "3/4", "0"]),
        ("silhouette", "0,1\n2,1\n10,2\n", "s", ["4/5", "3/4", "0"]),
        ("cluster-agreement", "id,cluster,gold\n1,1,a\n2,1,b\n3,2,b\n", "purity", "2/3"),
        ("cluster-agreement", "species,group\na,1\nb,1\nb,2\n", "purity", "2/3"),
    ],
)
def test_tables_are_read(tmp_path, method, text, name, expected):
    path = tmp_path / "data.csv"
    path.write_text(text)
    assert solve(method, read_fields(find_method(method)[0], path)).as_json()[name] == expected
