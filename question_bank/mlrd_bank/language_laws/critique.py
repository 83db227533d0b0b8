"""Critiques: where the laws fail, and what is wrongly concluded from word counts."""

import math

from mlrd_author.authoring import CRITIQUE, Script, part, require
from mlrd_solvers.language_laws import as_decimal, positive
from mlrd_solvers.working import argmax, choice, dec, frac, hundredths, num, probability

from . import figures as plots
from .case import Case
from .corpus import jitter


def _tail_points(p: Script) -> None:
    p.point("""Counts are whole numbers, so the tail is a staircase and no line: {corpus.hapaxes} types tie at
        frequency~1, and their order is arbitrary.""")
    p.point("The tail is unreliable: a word such as *{rare}* is there by luck, and many others are {errors}.")


@part("language-laws.fit-limits", CRITIQUE, marks=(4, 5, 6), needs=["zipf_fit", "vocabulary"], gives=["ends"])
def fit_ends(case: Case, p: Script) -> None:
    corpus = case.corpus
    rank = 1000 * ((corpus.types - corpus.hapaxes) // 1000 + 1)
    head = positive(r"\text{ratio}", case.zipf.k / corpus.top_frequency, r"\frac{k}{f_\text{top}}")
    tail = case.zipf.frequency(rank)
    require(head > num("1.3") and tail > num("1.5"), "a line that is too high at both ends")
    p.let(rank=rank, head=head, tail=tail, unshifted=" and no shift" * case.mentions_shift)
    p.ask("""The commonest word, *{top}*, occurs {corpus.top_frequency} times. The word *{rare}*, at rank
        {rank}, occurs once.""")
    p.subpart(
        """Using {values}{unshifted}, find the ratio of predicted to observed frequency for each word.""",
        marks=2,
        values=p.source("zipf_fit", r"values of $k$ and $\alpha$"),
    )
    p.explain("At rank 1 the law predicts $k$ itself. For a word that occurs once, the ratio is just the prediction.")
    p.answer(head, tail, marks=2, asks=["the ratio for the commonest word", "the ratio for the word *{rare}*"])
    p.subpart("Discuss how well a straight line on log–log axes describes the corpus.", marks=p.marks - 2)
    p.point("""It is too high at the head, by a factor of {head:sf}: the first few words are function words, whose
        frequencies are closer together than the law allows.""")
    p.point("It is too high in the tail as well, predicting {tail:sf} occurrences for a word that has one.")
    _tail_points(p)
    p.point("It is good only over the middle ranks, to which it was fitted; a rank shift would mend the head alone.")


@part(
    "language-laws.fit-limits",
    CRITIQUE,
    marks=(4, 5, 6),
    needs=["vocabulary"],
    gives=["ends", "plot"],
    excludes=["passage_counts"],
    weight=8,
)
def curve_shape(case: Case, p: Script) -> None:
    corpus = case.corpus
    p.ask("The plot shows a selection of the corpus's words, and a line fitted to the middle ranks.")
    p.show(plots.whole_curve(corpus))
    refit = 2 if p.marks == 4 else 3
    p.subpart("Where does the line fail, and why?", marks=p.marks - refit)
    p.point("""At the head the counts lie below the line: the commonest words, such as *{top}*, are a small set of
        function words with frequencies closer together than the law allows.""")
    p.point("In the tail the counts fall away below the line: a corpus on one subject runs short of new words.")
    _tail_points(p)
    p.subpart(
        """A colleague refits the line by least squares on the logs, with one point for every type. What proportion of
        those points lie beyond rank 2000? Why is the refit unwise, and what would be better?""",
        marks=refit,
    )
    beyond = probability(r"\text{proportion}", as_decimal(1 - frac(2000, corpus.types)))
    p.answer(beyond, marks=1, asks="the proportion of the points beyond rank 2000")
    p.point("Every point has the same weight, so the unreliable tail would decide the fit.")
    p.point("The line would be too steep, and far too high for the common words that make up most of the text.")
    p.point("Better to weight the points by frequency, to space the ranks evenly in logs, or to maximise likelihood.")


@part("language-laws.fit-limits", CRITIQUE, marks=(4, 5), needs=["heaps_fit"])
def heaps_extremes(case: Case, p: Script) -> None:
    # A prediction of 100 or more is a whole number at three figures, as a candidate expects a count to be.
    shortest = math.ceil((101 / float(case.heaps.k)) ** (1 / float(case.heaps.beta)))
    length, factor = max(shortest, 15) + p.data.integer(0, 20), p.data.pick([100, 200, 500, 1000])
    predicted = case.heaps.types(length)
    require(predicted > length + 10, "more types than tokens")
    p.let(length=length, factor=factor, predicted=predicted)
    p.subpart(
        "Use {values} to predict the number of types in {document:a} of {length} tokens, and comment.",
        marks=2,
        values=p.source("heaps_fit", r"values of $K$ and $\beta$"),
    )
    p.answer(predicted, marks=1, asks="the predicted number of types in the {document}")
    p.point("This is impossible: {length} tokens hold at most {length} types.")
    p.point("At first nearly every token is new, so the true curve starts with slope 1 on log–log axes.")
    p.point("The law holds only at sizes like those to which it was fitted.")
    p.subpart(
        "How far would you trust the law for a corpus {factor} times the size of this one, and why?", marks=p.marks - 2
    )
    p.point(
        r"A small error in $\beta$ is magnified: 0.02 too much, over that range, adds {error:%} to the prediction.",
        error=factor ** num("0.02") - 1,
    )
    p.point("The law assumes more text of the same kind, but the language changes: " + case.scenario.drift + ".")
    p.point("The real curve bends as the subject's ordinary words are used up, so the law tends to overestimate.")
    p.point("Late growth may follow another rate, as it comes mostly from {novelties}, and from {errors}.")


@part(
    "language-laws.unseen-words",
    CRITIQUE,
    marks=(4, 5, 6),
    needs=["vocabulary"],
    gives=["smoothing"],
    excludes=["novelty"],
)
def no_smoothing(case: Case, p: Script) -> None:
    corpus = case.corpus
    unseen = probability("p", frac(dec(corpus.hapaxes), corpus.tokens), r"\frac{n_1}{N}")
    length = 10 * p.data.integer(8, 30)
    expected = positive(r"\text{expected number}", unseen * length, f"{length}p")
    p.ask("""A Naive Bayes classifier is trained on the corpus to label {documents} as *{classes.0}* or
        *{classes.1}*. Its author says that so large a corpus must contain every word that matters, and that smoothing
        is unnecessary.""")
    p.subpart(
        """Estimate the chance that the next token is an unseen word, as the share of the corpus's tokens taken by
        words that occur only once. How many unseen tokens are expected in a new {document} of {length} tokens?""",
        marks=2,
        length=length,
    )
    p.answer(unseen, expected, marks=2, asks=["the chance of an unseen token", "the expected number of unseen tokens"])
    p.slip(unseen, frac(corpus.hapaxes, corpus.types), "divided by the types, where the tokens are needed")
    p.subpart("Assess the author's claim.", marks=p.marks - 2)
    p.point("By Heaps' law the vocabulary never stops growing: here, {novelties} will keep arriving.")
    p.point("""Each of the {corpus.hapaxes} words that occur once has a count of zero in one of the classes, so dropping
        wholly unseen words does not remove the zeros.""")
    p.point(
        """Unsmoothed, one such word makes its class's whole product zero, whatever the other words say; with one
        for each class, no decision can be made.""",
        marks=2,
    )
    p.point("Relative frequencies overestimate the rare words that were seen, since they leave nothing for the rest.")
    p.point("Smoothing, such as add-one, moves some probability to the zero counts, and is needed at any size.")


@part("language-laws.preprocessing", CRITIQUE, marks=(5, 6), needs=["vocabulary"], gives=["stemming"])
def preprocess_curves(case: Case, p: Script) -> None:
    corpus, scenario = case.corpus, case.scenario
    stops = 10 * p.data.integer(3, 8)
    removed = 1000 * (sum(map(corpus.frequency, range(1, stops + 1))) // 1000)
    p.let(stops=stops, removed=removed)
    p.ask("""To shrink the vocabulary, a colleague proposes to delete the {stops} commonest words, which
        occur {removed} times in all.""")
    p.subpart("What proportion of the tokens, and what proportion of the types, would go?", marks=2)
    tokens = probability(r"\text{share of tokens}", frac(dec(removed), corpus.tokens))
    types = probability(r"\text{share of types}", frac(dec(stops), corpus.types))
    p.answer(tokens, types, marks=2, asks=["the proportion of tokens removed", "the proportion of types removed"])
    p.slip(types, frac(dec(stops), corpus.tokens), "divided by the tokens, where the types are needed")
    p.subpart(
        """Compare the proposal with stemming and with lower-casing. How would each of the three change the
        rank–frequency curve or the growth of the vocabulary{more}?""",
        marks=p.marks - 2,
        more=", and what might be lost" * (p.marks == 6),
    )
    p.point("Deletion cuts off the head of the rank–frequency curve: each remaining word moves up {stops} places.")
    p.point(
        "The text shrinks by {share:%} but the vocabulary hardly at all, so the proposal misses its aim.", share=tokens
    )
    p.point("""Stemming merges types such as *{forms}* and keeps every token, so the tail shortens and the curve of
        vocabulary growth is lower, though it still rises without limit.""")
    p.point("Lower-casing also merges types and keeps every token: it lowers the growth curve, usually by less.")
    if p.marks == 6:
        p.point(f"Stop words can carry meaning: {scenario.stopped}.")
        p.point(f"Stemming loses distinctions: with an eager stemmer, {scenario.overstemmed}.")
        p.point(f"So does lower-casing: {scenario.cased}.")


@part("language-laws.design", CRITIQUE, marks=(5, 6), needs=["heaps_law"])
def richer_writer(case: Case, p: Script) -> None:
    brief, prolix = p.data.shuffled(case.scenario.writers)
    beta, short = hundredths(p.data.integer(60, 70)), 500 * p.data.integer(4, 10)
    long = short * p.data.integer(4, 9)
    few = jitter(p.data, 4.6 * short**0.65, 10)
    many = jitter(p.data, few * (long / short) ** float(beta) * p.data.pick([0.85, 1.18]), 4)
    p.let(brief=brief, prolix=prolix, beta=beta, short=short, long=long, few=few, many=many)
    p.ask("""One {writer}, {brief}, has used {few} types in {short} tokens. Another, {prolix}, has used {many} in
        {long}. From the ratios of types to tokens, a colleague concludes that {brief} has the richer vocabulary.""")
    p.subpart(
        """Take Heaps' exponent to be {beta} for any one {writer}. Estimate the number of types in {short} of {prolix}'s
        tokens. Whose vocabulary is richer at that length?""",
        marks=3,
    )
    scaled = positive("|V'|", many * frac(short, long) ** beta, rf"|V|(N'/N)^{{{float(beta)}}}")
    p.explain("The constant $K$ cancels when two lengths of one {writer}'s text are compared.")
    p.answer(scaled, marks=2, asks="the types expected in the shorter length")
    p.slip(scaled, many * frac(dec(short), long), "scaled the vocabulary in proportion to the text")
    richer = argmax({name: scaled if name == prolix else few for name in case.scenario.writers})
    p.answer(choice(r"\text{richer}", richer), marks=1, asks="whose vocabulary is richer at equal length")
    p.subpart("Criticise the colleague's method.", marks=p.marks - 3)
    p.point(r"The ratio is $KN^{\beta - 1}$, which falls as a text grows, so it favours the shorter sample.")
    p.point(
        "At equal length {prolix}'s ratio is about {fair:sf}, and not {raw:sf}, against {brief}'s {other:sf}: "
        + (
            "the verdict is reversed." if richer.result == prolix else "the verdict stands, but the gap was overstated."
        ),
        fair=scaled / short,
        raw=frac(many, long),
        other=frac(few, short),
    )
    p.point("It is better to draw many samples of equal length from each {writer}, which also shows the variation.")
    p.point("A count of types reflects more than style: it is inflated by {novelties}, and by {errors}.")
