"""Redesigning the classifier for a changed need."""

from mlrd_author.authoring import EXTEND, Script, part, require
from mlrd_solvers.naive_bayes import Classifier, from_documents, likelihood_symbol
from mlrd_solvers.working import choice, count, dec, decide, frac, mean, num, probability, product, step, tex, total

from .case import Case, has_documents, has_protected, has_text, has_two_classes, words_of
from .schemes import each_class, tally


def _commonest(case: Case, p: Script, classes: tuple[str, ...]) -> str:
    """One of the features that these classes use most."""
    ranked = sorted(case.training.outcomes, key=lambda f: -sum(case.training.seen(f, c) for c in classes))
    return p.data.pick(ranked[:3])


@part("naive-bayes.domain-change", EXTEND, marks=(4, 5, 6), needs=["data", "smoothing"])
def new_class(case: Case, p: Script) -> None:
    training, old = case.training, p.shape.pick(case.classes)
    is_tiny = has_documents(case.scenario)
    added = p.data.integer(2, 3) if is_tiny else p.data.integer(6, 12) if case.is_text else p.data.integer(4, 9)
    everything = sum(training.sizes.values())
    p.let(old=old, added=added)
    prior = probability(f"P'({tex(old)})", frac(training.sizes[old], num(everything) + added))
    opening = "{arrival} A class {newcomer} is added, with {added:words} new training {items}"
    closing = "What problems will the new class bring, and what would you do about them?"
    if case.is_text:
        fresh = p.data.integer(3, 6) if is_tiny else p.data.integer(15, 40)
        word = _commonest(case, p, (old,))
        p.ask(
            opening
            + """, which bring {fresh:words} new word types. Find the new prior of {old}, and the new smoothed
            likelihood of *{word}* in {old}. """
            + closing,
            fresh=fresh,
            word=word,
        )
        above, below = num(training.seen(word, old)) + 1, training.tokens[old] + training.vocabulary
        second = probability(likelihood_symbol(word, old, "'"), frac(above, below + fresh))
        p.explain("The old counts stand, but there are more {items} in all, and the shared vocabulary is larger.")
        p.answer(prior, second, marks=2, asks=["the new prior of {old}", "the new likelihood"])
        p.slip(second, frac(above, below), "kept the old vocabulary size")
    else:
        value = p.data.pick([v for each in case.scenario.attributes if len(each.values) > 2 for v in each.values])
        p.ask(
            opening
            + """, none with {name} = *{value}*. Find the new prior of {old}, and the smoothed likelihood of
            *{value}* in {newcomer}. """
            + closing,
            name=case.attribute_of(value).name,
            value=value,
        )
        symbol = likelihood_symbol(value, case.scenario.newcomer)
        second = probability(symbol, frac(num(0) + 1, added + training.spread(value)))
        p.answer(prior, second, marks=2, asks=["the new prior of {old}", "the likelihood in {newcomer}"])
        p.slip(second, frac(1, added), "added one to the count but nothing to the denominator")
    p.slip(prior, training.priors[old], "left the old priors unchanged")
    p.point("From only {added:words} {items}, its likelihoods are noisy and flattened by smoothing: label more.", 2)
    p.point(
        "Its prior reflects how many examples were gathered, not how common it is: estimate it from recent {items}."
    )
    p.point("Some old training {items} may really belong to {newcomer}, so their labels should be checked.")
    p.point("Overall accuracy would hide failure on a rare class: report its precision and recall on new test data.")
    p.point("Meanwhile, send {items} with no clear winner to a person.")


@part(
    "naive-bayes.domain-change",
    EXTEND,
    marks=(5, 6),
    needs=["data", "smoothing"],
    when=lambda task: not has_two_classes(task),
    weight=1.5,
)
def merge_classes(case: Case, p: Script) -> None:
    training = case.training
    pair = tuple(c for c in case.classes if c != case.scenario.alarm)
    feature = _commonest(case, p, pair)
    p.let(pair=pair, f=feature)
    p.ask("It now matters only whether {item:a} is in class {alarm}, so {pair} are merged into one class, Other.")
    p.subpart("Find the prior of Other, and the smoothed likelihood of *{f}* in it after retraining.", marks=2)
    prior = probability(r"P(\text{Other})", total(training.priors[c] for c in pair))
    above, size = total([*(training.seen(feature, c) for c in pair), 1]), total(training.tokens[c] for c in pair)
    pooled = probability(likelihood_symbol(feature, "Other"), frac(above, size + training.spread(feature)))
    p.explain("The priors add. The raw counts are pooled, and then smoothed once.")
    p.answer(prior, marks=1, asks="the prior of Other")
    p.answer(pooled, marks=1, asks="the likelihood in Other")
    old = [case.classifier.likelihood(feature, c) for c in pair]
    p.slip(pooled, total(old), "added the two old likelihoods")
    p.slip(pooled, mean(old), "averaged the two old likelihoods")
    p.subpart(
        """One could instead keep three classes, and add the posteriors of {pair}. Must the decisions be the same?
        Compare the two designs.""",
        marks=p.marks - 2,
    )
    p.point("No: a sum of two products is not in general the product of the pooled likelihoods.", marks=2)
    p.point(
        """Merging assumes independence within Other, which is less true of a mixture: {item:a} that is half like
        {pair.0} and half like {pair.1} looks typical of it.""",
        marks=2,
    )
    p.point("The merged model has fewer parameters, each from more data, which helps when counts are small.")
    p.point("Neither needs new labels, so both can be tried on development data.")


@part("naive-bayes.domain-change", EXTEND, marks=(5, 6), when=has_two_classes, weight=1.1)
def split_class(case: Case, p: Script) -> None:
    whole, *halves = case.scenario.split
    other = next(c for c in case.classes if c != whole)
    first, second = p.data.sample(range(12, 48), 2)
    # The unsplit class beats each half. Whether it beats the two together is left to chance.
    low, high = (max(first, second) + 3, first + second - 3) if p.data.chance(0.6) else (first + second + 3, 99)
    third = p.data.integer(low, high)
    scores = {c: dec(frac(n, 100_000)) for c, n in zip([*halves, other], (first, second, third), strict=True)}
    p.let(whole=whole, halves=halves, other=other)
    p.ask("The class {whole} is to be split into {halves}.")
    p.subpart("What must be done to retrain the classifier, and why might its accuracy fall?", marks=p.marks - 3)
    p.point("The {whole} training {items} must be labelled afresh: their counts cannot be divided otherwise.")
    p.point("Each new class gets its own prior and likelihoods; those of {other} are unchanged.")
    p.point("Each new class has only part of the data, so its estimates are noisier.")
    p.point("{halves} are alike, so both people and the classifier will confuse them.")
    p.subpart(
        """After retraining, the products of prior and likelihoods for one {item} are {scores}. Find the posterior
        probability that it is {halves:or}. To err least often, which of {whole} and {other} should be reported
        to someone who still uses the old labels?""",
        marks=3,
        scores=[p.say("{s} for {c}", s=score, c=c) for c, score in scores.items()],
    )
    together = total(scores[c] for c in halves)
    chance = probability(rf"P({tex(whole)} \mid \text{{features}})", together / total(scores.values()))
    p.answer(chance, marks=2, asks="the posterior probability of the two new classes together")
    p.slip(chance, together, "added the scores without normalising them")
    report = choice(r"\text{report}", decide(chance, ">", dec("0.5"), whole, other))
    p.answer(report, marks=1, asks="the old label to report")
    p.slip(report, other, "taken the best single class, though the split divides the evidence for {whole}")


@part("naive-bayes.domain-change", EXTEND, marks=(5, 6), needs=["test", "estimates"], when=has_two_classes)
def prior_shift(case: Case, p: Script) -> None:
    alarm = case.scenario.alarm
    other = next(c for c in case.classes if c != alarm)
    p.let(other=other)
    p.ask(r"A year later, the proportion $\pi$ of {items} that belong to class {alarm} has changed.")
    p.subpart(
        r"""Assuming that {source} still hold, find their product for $x$ in each class.
        Above what value of $\pi$ should $x$ be classified as {alarm}?""",
        marks=3,
        source=p.source("estimates", "add-one likelihoods"),
    )
    ours, theirs = (probability(rf"P(x \mid {tex(c)})", product(case.verdict.factors(c)[1:])) for c in (alarm, other))
    p.answer(ours, theirs, marks=1, asks=[f"the product of the likelihoods in {c}" for c in (alarm, other)])
    p.explain(
        r"{alarm} wins when $\pi\,@{a:symbol} > (1 - \pi)\,@{b:symbol}$, so the decision turns at:", a=ours, b=theirs
    )
    turning = probability(r"\pi", theirs / (ours + theirs))
    require(num("0.02") < turning < num("0.98"), "a turning point that a real prior could cross")
    p.answer(turning, marks=2, asks="the proportion at which the decision turns")
    p.slip(turning, ours / (ours + theirs), "found the proportion of {other} at which the decision turns")
    p.slip(turning, theirs / ours, "found the odds, and not the probability")
    p.subpart("Is it enough to update the prior? What else would you do?", p.marks - 3)
    p.point("It is enough only if the {items} within each class look as they did before.")
    p.point(case.scenario.drift)
    p.point("Label a fresh sample regularly, and measure on it, to detect a decline.")
    p.point("Retrain on recent {items}, or let old counts decay: Naive Bayes need only update its counts.")


@part("naive-bayes.lexicon", EXTEND, marks=(5, 6), needs=["data", "smoothing"], when=has_text)
def seeded_counts(case: Case, p: Script) -> None:
    training = case.training
    entries = [(c, word) for c in case.classes for word in case.scenario.cues[c] if word in training.outcomes]
    require(entries, "a word of the lexicon in the vocabulary")
    home, word = p.data.pick(entries)
    away = p.data.pick([c for c in case.classes if c != home])
    listed = 2 if has_documents(case.scenario) else 5 * p.data.integer(2, 5)
    boost = p.data.integer(2, 5) * (1 if has_documents(case.scenario) else 2)
    p.let(home=home, away=away, word=word, listed=listed, boost=boost)
    p.ask("""For every class, an expert lists {listed:words} typical words, all already in the vocabulary. Before
        smoothing, {boost:words} extra tokens of each listed word are added to that class's data. The word *{word}*
        is listed for {home} only.""")
    p.subpart("Find the new smoothed likelihood of *{word}* in {home} and in {away}.", marks=2)
    p.explain(r"Every class gains $@listed \times @boost$ tokens, and $|V|$ is unchanged.")
    for c, extra in ((home, [boost]), (away, [])):
        above, below = total([training.seen(word, c), *extra, 1]), training.tokens[c] + training.vocabulary
        seeded = probability(likelihood_symbol(word, c, "'"), frac(above, below + num(listed) * boost))
        p.answer(seeded, marks=1, asks=p.say("the new likelihood in {c}", c=c))
        p.slip(seeded, frac(above, below), "left the extra tokens out of the denominator")
    p.subpart("Assess this way of combining a lexicon with Naive Bayes, and suggest another.", marks=p.marks - 2)
    p.point("The lexicon guides the model while data is scarce, and real counts outweigh it as they grow.", marks=2)
    p.point("The {boost:words} extra occurrences set the trust in the expert: tune that number on development data.")
    p.point("A wrong entry does harm until enough data has been seen to correct it.")
    p.point("Another way: make the lexicon's decision a feature, or fall back on it when the scores are close.")
    p.point("As an extra feature, the lexicon's decision would repeat the words' own evidence; extra counts do not.")


@part("naive-bayes.bernoulli", EXTEND, marks=(5, 6), needs=["data"], when=has_documents)
def bernoulli(case: Case, p: Script) -> None:
    documents = [(label, words_of(phrase)) for label, phrase in case.sample.documents]
    presence = Classifier(from_documents(documents, "bernoulli"), mark="_B")
    repeated = [word for _, words in documents for word in words if words.count(word) > 1]

    def is_telling(word: str) -> bool:
        return len({presence.training.fraction(word, c) for c in case.classes}) > 1

    # A repeated word sets this model apart from the token-based one.
    telling = [*filter(is_telling, repeated)] or [*filter(is_telling, case.evidence)]
    require(telling, "a word whose presence tells the classes apart")
    word = p.data.pick(telling)
    p.let(word=word)
    p.ask("""In the *Bernoulli* model, each word of the vocabulary is a feature with two values: present in the {item},
        or absent from it.""")
    p.subpart(
        """With add-one smoothing over those two values, estimate for each class the probability that *{word}* is
        present. How many likelihoods are multiplied together to score one class?""",
        marks=3,
    )
    p.explain("Add 1 to the number of the class's {items} that contain the word, and 2 to the number of its {items}.")
    steps = [presence.likelihood(word, c) for c in case.classes]
    p.answer(*steps, marks=2, asks=each_class(case, p, "the probability that *{word}* is present in {c}"))
    for c, estimate in zip(case.classes, steps, strict=True):
        size, above = case.training.sizes[c], presence.training.seen(word, c) + 1
        p.slip(estimate, frac(case.training.seen(word, c) + 1, size + 2), "counted tokens, where {items} are needed")
        p.slip(estimate, frac(above, size + case.training.vocabulary), "added $|V|$, though the feature has two values")
    p.explain("Every word of the vocabulary gives a factor, whether it is present or absent.")
    p.answer(count(r"\text{factors}", case.training.vocabulary, "|V|"), marks=1, asks="the number of likelihoods")
    tally(case, p)
    p.subpart("Compare this model with the token-based one, for these {items} and for long texts.", p.marks - 3)
    p.point("It ignores repetition, which costs little in {items} of a few words but discards much in a long text.")
    p.point("It treats a missing word as evidence, through the factor $1 - P$; the token-based model does not.")
    p.point("A repeated word is seldom independent evidence, so counting it once can help.")
    p.point("It is sensitive to length: a long text contains many words by chance, so token counts usually do better.")


@part("naive-bayes.threshold", EXTEND, marks=(4, 5, 6), weight=1.2)
def threshold(case: Case, p: Script) -> None:
    lower = p.data.pick(["0.25", "0.2", "0.125", "0.1", "0.05"])
    found, missed, false = p.data.integer(24, 54), p.data.integer(2, 7), p.data.integer(14, 39)
    rest = 10 * p.data.integer(9, 16)
    p.let(lower=dec(lower), found=found, real=found + missed, false=false, rest=rest)
    p.ask("""To miss fewer {items} of class {alarm}, the classifier now chooses that class whenever its posterior
        probability, $q$, exceeds a threshold $t = @lower$. On development data it does so for {found} of the {real}
        {items} that really belong there, and for {false} of the {rest} others.""")
    p.subpart("Find the precision and recall for {alarm}.", marks=2, skill="evaluation.metrics")
    hits = num(found)
    precision = probability(
        r"\text{precision}", hits / (hits + false), r"\frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FP}}"
    )
    recall = probability(r"\text{recall}", hits / (hits + missed), r"\frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FN}}")
    p.answer(precision, recall, marks=2, asks=["the precision", "the recall"])
    p.slip(precision, recall.expression, "swapped precision and recall")
    p.slip(recall, precision.expression, "swapped precision and recall")
    p.subpart(
        """Suppose that $q$ is accurate, and that a miss costs $r$ times as much as a false alarm. For what $r$
        does this threshold minimise the expected cost? Why might it not be the best threshold in practice?""",
        marks=p.marks - 2,
    )
    p.explain("On average, choosing {alarm} costs $1 - q$ and not choosing it costs $rq$. These are equal at $q = t$.")
    ratio = step("r", (1 - dec(lower)) / dec(lower), r"\frac{1 - t}{t}", domain="positive")
    p.answer(ratio, marks=1 if p.marks == 4 else 2, asks="the ratio of the costs")
    p.slip(ratio, 1 / dec(lower), "taken the reciprocal of the threshold")
    p.point("Naive Bayes counts dependent features as independent, so $q$ is too extreme to be a true probability.")
    p.point("The costs are hard to compare: after a miss, {miss}; after a false alarm, {false_alarm}.")
    p.point("The prior inside $q$ comes from the training data, and may not match the {items} met in use.")
    p.point("It is safer to choose the threshold with the least measured cost on development data.")


@part("naive-bayes.bias", EXTEND, marks=(4, 5, 6), excludes=["prove_bias"], when=has_protected, weight=2.5)
def audit(case: Case, p: Script) -> None:
    groups = case.groups
    sizes = [10 * n for n in p.data.sample(range(4, 16), 2)]
    favoured = p.data.integer(45, 70)
    lower = favoured * p.data.integer(60, 98) // 100
    percentages = [favoured if group == case.favoured else lower for group in groups]
    chosen = [size * share // 100 for size, share in zip(sizes, percentages, strict=True)]
    results = [
        p.say("{n} of the {size} with {protected} = *{group}*", n=n, size=size, group=group)
        for group, size, n in zip(groups, sizes, chosen, strict=True)
    ]
    p.ask(
        """After a complaint of discrimination, {protected} is dropped, and the classifier is retrained with several new
        attributes. In the next batch of {items}, it chooses {alarm} for {results}.""",
        results=results,
    )
    p.subpart(
        """An audit divides the lower of the two groups' success rates by the higher, and requires at least 0.8. Find
        this ratio. Does the classifier pass?""",
        marks=2,
    )
    rates = [probability(f"r_{{{tex(g)}}}", frac(n, size)) for g, size, n in zip(groups, sizes, chosen, strict=True)]
    low, high = sorted(rates)
    require(low < high and high is rates[groups.index(case.favoured)], "a gap that favours the same group as training")
    ratio = probability(r"\text{ratio}", dec(low) / dec(high))
    p.work(*rates)
    p.answer(ratio, marks=1, asks="the ratio of the rates")
    p.slip(ratio, frac(min(chosen), max(chosen)), "compared the numbers of successes, and not their rates")
    p.answer(choice(r"\text{passes}", decide(ratio, ">=", dec("0.8"))), marks=1, asks="whether the classifier passes")
    p.subpart("Why does removing {protected} not ensure fairness? What else would you do?", p.marks - 2)
    p.point("Another attribute, such as {proxy}, can stand in for {protected} and carry the same bias.", marks=2)
    p.point("The labels are past human decisions, so any prejudice in them is still what the model learns to copy.")
    p.point("Have a sample labelled afresh, by people who cannot see {protected}, and retrain.")
    p.point("Compare the groups' error rates too, which means that {protected} must still be recorded.")
    p.point("Let a person review unfavourable decisions, and allow appeals.")
