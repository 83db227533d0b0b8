"""What is wrong with the classifier, in this scenario."""

from fractions import Fraction

from mlrd_author.authoring import CRITIQUE, Script, part, require
from mlrd_solvers.naive_bayes import likelihood_symbol
from mlrd_solvers.working import argmax, choice, count, dec, floor, frac, log, num, probability, step, tex, total

from .case import Case, has_documents, has_protected, has_text
from .givens import described, score_meaning
from .schemes import COPIED, answer_scores, answer_verdict, each_class, show_likelihoods, state_sizes, tally
from .workings import cited

_SMALLEST_DOUBLE, _SMALLEST_SINGLE = -308, -38  # Powers of ten, near the least normal floating-point numbers.


@part("naive-bayes.bias", CRITIQUE, marks=6, needs=["data", "smoothing"], when=has_protected, weight=2)
def prove_bias(case: Case, p: Script) -> None:
    task, (first, second) = case.scenario, case.twins
    old, new = next((a, b) for a, b in zip(first, second, strict=True) if a != b)
    p.ask(
        """An auditor suspects unlawful discrimination, and examines {item:a}, $y$, with {values}. Name the protected
        attribute. Prove that it can decide the outcome, by constructing a suitable second {item}, $z$, and finding
        the scores and the decision for each.{meaning}""",
        values=described(case, p, first),
        meaning="" if p.earlier("decision") else f" A class's score is {score_meaning(case, p)}.",
    )
    protected = choice(r"\text{protected attribute}", task.protected, [each.name for each in task.attributes])
    p.answer(protected, marks=1, asks="the protected attribute")
    p.explain("Let $z$ be $y$ with *{new}* in place of *{old}*, and nothing else changed.", old=old, new=new)
    state_sizes(case, p)
    show_likelihoods(case, p, case.classifier, [*first, new])
    verdicts = {"y": case.classifier.classify(first, "_y"), "z": case.classifier.classify(second, "_z")}
    for name, verdict in verdicts.items():
        answer_scores(case, p, verdict, 2, f" for ${name}$")
    decisions = (verdict.decision for verdict in verdicts.values())
    p.answer(*decisions, marks=1, asks=[f"the class chosen for ${name}$" for name in verdicts])
    p.explain("The two differ only in {protected}, yet are classified differently, so {protected} decides the outcome.")


@part("naive-bayes.independence", CRITIQUE, marks=(5, 6), needs=["test", "estimates"])
def double_counting(case: Case, p: Script) -> None:
    training, test = case.training, case.sample.test

    def contrast(feature: str) -> Fraction:
        likelihoods = [training.fraction(feature, c) for c in case.classes]
        return max(likelihoods) / min(likelihoods)

    winner = case.verdict.decision.result
    single = [feature for feature in case.evidence if test.count(feature) == 1]
    # A copy of evidence against the winner may overturn the decision, which teaches more.
    against = [f for f in single if max(case.classes, key=lambda c: training.fraction(f, c)) != winner]
    copied = max(against or single, key=contrast)
    if case.is_text:
        copy = p.say("Suppose that *{w}* always came with a second word, which had the same likelihoods.", w=copied)
    else:
        name = case.attribute_of(copied).name
        copy = p.say("A fourth attribute is added, which merely repeats {name} under another name.", name=name)
    p.subpart(
        "{copy} Keeping {source}, find the scores and the decision for $x$ with this extra feature.",
        marks=3,
        copy=copy,
        source=p.source("estimates", "add-one estimates"),
    )
    p.explain("The likelihood of *{copied}* is now multiplied in twice.", copied=copied)
    doubled = case.classifier.classify([*test, copied], COPIED)
    answer_verdict(case, p, doubled, 3, " with the extra feature")
    p.subpart(
        "What is wrong with these scores? Where might the same fault already arise with these {items}?", p.marks - 3
    )
    p.point("The copy carries no new information, so the posterior probabilities ought not to move.")
    p.point(
        "Assuming independence given the class counts the evidence twice; here that {effect}.",
        effect="distorts the scores, though the decision stands"
        if doubled.decision.result == winner
        else p.say("turns the decision from {old} to {new}", old=winner, new=doubled.decision),
    )
    p.point(case.scenario.correlated)
    p.explain(
        "Accept any other example of {things} that would go together within a class.",
        things="words" if case.is_text else "attributes",
    )
    p.point("Such dependence makes the posteriors too extreme, even when the classes are ranked correctly.")


@part("naive-bayes.independence", CRITIQUE, marks=(4, 5), needs=["data"], when=has_text)
def negation(case: Case, p: Script) -> None:
    first, second = p.shape.shuffled(case.scenario.reversal)
    p.subpart(
        """Explain why no amount of training data would let this classifier label both '*{first}*' and '*{second}*'
        correctly, and suggest a remedy other than using pairs of words.""",
        marks=p.marks - 2,
        first=first,
        second=second,
    )
    p.point("The two have the same words, and a product ignores order, so they get the same scores and the same label.")
    p.point("Their meanings are opposite: negation acts on a neighbouring word, which independence rules out.")
    p.point("Mark each word from a negation to the next punctuation mark, and count it as a type of its own.")
    p.point("The negating word must then be kept: lists of stop words usually remove it.")
    p.subpart(
        """Suppose that every ordered pair of vocabulary words, including a word paired with itself, became a feature
        alongside the single words. How many likelihoods would the model hold, over all the classes? How many pairs of
        adjacent tokens, counting repeats, do the training {items} contain?""",
        marks=2,
    )
    training = case.training
    size = training.vocabulary
    held = count(r"\text{likelihoods}", len(case.classes) * (size + size**2), "|C|(|V| + |V|^2)")
    tokens = total(training.tokens.values())
    seen = count(r"\text{pairs counted}", tokens - sum(training.sizes.values()))
    p.explain("""Each of the $|C|$ classes has a likelihood for each word and each pair. {Item:a} of $n$ tokens
        holds $n - 1$ adjacent pairs, so the training data holds its tokens less its {items}.""")
    p.answer(held, seen, marks=2, asks=["the number of likelihoods", "the number of adjacent pairs in training"])
    p.slip(held, size + size**2, "counted the likelihoods of one class only")
    p.slip(seen, tokens - 1, "let pairs run on from one {item} to the next")
    p.explain("Nearly every pair is therefore unseen, and its estimate is set by the smoothing alone.")


@part("naive-bayes.features", CRITIQUE, marks=(4, 5, 6), when=has_text)
def stemming(case: Case, p: Script) -> None:
    forms, c = case.scenario.forms, case.scenario.forms_class
    counts = [p.data.integer(12, 45), p.data.integer(5, 19), p.data.integer(2, 4)]
    tokens, before = 500 * p.data.integer(8, 18), 100 * p.data.integer(11, 16)
    after = before - 50 * p.data.integer(4, 8)
    p.let(c=c, rare=forms[-1], tokens=tokens, before=before, after=after)
    p.ask(
        """In a larger, unprocessed sample, class {c} has {tokens} tokens, among which {forms} occur {counts}
        times respectively. Lower-casing and stemming cut the vocabulary from {before} types to {after}. One of the
        new types is made of just these three.""",
        forms=[cited(form) for form in forms],
        counts=counts,
    )
    p.subpart("Find the add-one smoothed likelihood of the word *{rare}* in that class, before and after.", marks=2)
    raw = probability(r"P_{\text{before}}", frac(num(counts[-1]) + 1, num(tokens) + before))
    merged = probability(r"P_{\text{after}}", frac(total([*counts, 1]), num(tokens) + after))
    p.explain("The three counts are pooled and $|V|$ falls, but the number of tokens is unchanged.")
    p.answer(raw, merged, marks=2, asks=["the likelihood before", "the likelihood after"])
    p.slip(merged, frac(sum(counts) + 1, tokens + before), "kept the old vocabulary size")
    p.slip(merged, frac(sum(counts) + len(counts), tokens + after), "added one for each form, though they are one type")
    p.subpart("Discuss whether these changes are likely to improve the classifier.", marks=p.marks - 2)
    p.point(
        "Pooling helps rare forms: *{rare}* now rests on {n} tokens, where it had {m}.", 2, n=sum(counts), m=counts[-1]
    )
    p.point("Fewer words of a new {item} are unseen, and less probability is given away by smoothing.")
    p.point("Useful distinctions can be lost. {example}", marks=2, example=p.say(case.scenario.conflated))
    p.point("The gain shrinks as the training data grows, so it should be measured on development data.")


@part("naive-bayes.features", CRITIQUE, marks=(4, 5), needs=["data"], when=has_documents)
def hapaxes(case: Case, p: Script) -> None:
    training = case.training
    once = [word for word in training.outcomes if sum(training.seen(word, c) for c in case.classes) == 1]
    require(2 <= len(once) < len(training.outcomes) - 2, "some words that occur once, and some that recur")
    p.ask("""For this part only, every word that occurs just once in the whole of the training data is removed. Find
        the new size of the vocabulary, and the number of tokens left in each class. Is the removal wise here, and
        would removing stop words be any different?""")
    p.explain("The words removed are {once}.", once=[cited(word) for word in once])
    size = count("|V'|", training.vocabulary - len(once))
    p.answer(size, marks=1, asks="the new size of the vocabulary")
    left = {
        c: count(f"N'_{{{tex(c)}}}", tokens - sum(training.seen(word, c) for word in once))
        for c, tokens in training.tokens.items()
    }
    p.answer(*left.values(), marks=1, asks=each_class(case, p, "the tokens left in {c}"))
    for c, tokens in left.items():
        rare = sum(seen == 1 for seen in training.counts[c].values())
        p.slip(tokens, training.tokens[c] - rare, "removed the words that occur once in the class, not once in all")
    tally(case, p)
    p.point("One occurrence is weak evidence, and in a large corpus dropping such words shrinks the model greatly.")
    p.point(
        "Here it discards {n} of only {training.vocabulary} types, such as *{word}*, so more words go unseen.",
        n=len(once),
        word=next((w for w in once if any(w in cues for cues in case.scenario.cues.values())), once[0]),
    )
    p.point("Stop words are the opposite: few types, many tokens, and spread so evenly that they mostly add noise.")
    p.point("A standard stop list needs checking, as it may remove telling words such as *not* and *too*.")


@part("naive-bayes.lexicon", CRITIQUE, marks=(4, 5, 6), needs=["test"], when=has_text, weight=1.5)
def lexicon(case: Case, p: Script) -> None:
    test, cues = case.sample.test, case.scenario.cues
    weights = {c: {word: p.data.integer(1, 4) for word in sorted(cues[c])} for c in case.classes}
    # To keep it short, the lexicon has the entries that the item uses, and one a class that it does not.
    for c, entries in weights.items():
        idle = p.data.sample([word for word in entries if word not in test] or list(entries), 1)
        weights[c] = {word: weight for word, weight in entries.items() if word in (*test, *idle)}
    lists = [
        p.say("for {c}, {listed}", c=c, listed=[p.say("*{w}*~({n})", w=w, n=n) for w, n in weights[c].items()])
        for c in case.classes
    ]
    p.ask(
        """A rival classifier uses a hand-made lexicon. For each class it adds up the weights of the tokens listed for
        that class, and it chooses the greatest total. The words and weights are: """
        + "; ".join(f"{{lists.{index}}}" for index in range(len(lists)))
        + ".",
        lists=lists,
    )
    p.subpart("Find each class's total for $x$, and the rival's decision.", marks=2)
    totals = {c: count(f"L({tex(c)})", total(weights[c][w] for w in test if w in weights[c])) for c in case.classes}
    p.explain("The listed tokens of $x$ are {hits}.", hits=[cited(w) for w in test if any(w in cues[c] for c in cues)])
    p.answer(*totals.values(), marks=1, asks=each_class(case, p, "the lexicon's total for {c}"))
    for c, points in totals.items():
        p.slip(points, sum(n for w, n in weights[c].items() if w in test), "counted a repeated word only once")
    decision = choice(r"\text{lexicon's choice}", argmax(totals))
    p.answer(decision, marks=1, asks="the class that the lexicon chooses")
    if p.earlier("decision"):
        agrees = decision.result == case.verdict.decision.result
        p.explain("Naive Bayes with add-one smoothing {view}.", view="agrees" if agrees else "disagrees")
    p.subpart("When would you prefer the lexicon to Naive Bayes for this task, and when not?", marks=p.marks - 2)
    p.point("The lexicon needs no labelled data, so it does better when there is little, or when the task is new.", 2)
    p.point(
        "It has only {n:words} words, so many {items} will tie at zero; Naive Bayes weighs every word that it has met.",
        n=sum(map(len, weights.values())),
    )
    p.point(case.scenario.lexicon_gap, marks=2)
    p.point("The lexicon's weights are guesses, and it ignores how common the classes are.")


@part("naive-bayes.log-space", CRITIQUE, marks=(4, 5), gives=["why logs"], when=has_text)
def underflow(case: Case, p: Script) -> None:
    typical = dec(frac(p.data.integer(11, 95), 10_000))
    limit = p.shape.pick([_SMALLEST_DOUBLE, _SMALLEST_SINGLE])
    p.let(typical=typical, limit=limit)
    p.ask("""An implementation multiplies the probabilities directly, and stores any number below $10^{@limit}$ as
        zero. Ignoring the prior, and supposing that every token has likelihood $p = @typical$, find the least number
        of tokens for which the product is stored as zero. What will happen to much longer texts? Give a remedy, and
        justify it.""")
    each = step(r"\log_{10} p", log(typical, 10))
    length = count("n", floor(limit / each) + 1)
    p.explain(r"We need $p^n < 10^{@limit}$, that is, $n \log_{10} p < @limit$.")
    p.work(each)
    p.answer(length, marks=2, asks="the least number of tokens")
    p.slip(length, floor(limit / each), "rounded down, to the last length at which the product survives")
    p.point("Every score underflows to zero, so the classes tie and the label depends only on how ties are broken.")
    p.point(r"Compare $\log P(c) + \sum_i \log P(w_i \mid c)$ instead: the sum grows only in proportion to the length.")
    p.point("The logarithm is strictly increasing, so the same class wins as in exact arithmetic.")
    p.point("Smoothing is no cure for underflow, but is still needed, as zero has no logarithm.")


@part("naive-bayes.estimate", CRITIQUE, marks=(4, 5), needs=["data", "smoothing"], weight=0.5)
def thin_data(case: Case, p: Script) -> None:
    training = case.training
    cells = p.data.shuffled([(f, c) for f in training.outcomes for c in case.classes if f not in case.evidence])
    feature, c = min(cells, key=lambda cell: training.seen(*cell))
    p.let(f=feature, c=c, seen=training.seen(feature, c))
    more = p.data.integer(2, 4)
    change = (
        "that class gained {more:words} more tokens of the word"
        if case.is_text
        else "that class gained {more:words} training {items} with this value"
    )
    p.ask(
        f"""Estimate the smoothed likelihood of *{{f}}* in class {{c}}. What would it become if {change}? Discuss how
        far estimates from this training data can be trusted.""",
        more=more,
    )
    before = case.classifier.likelihood(feature, c)
    above = total([training.seen(feature, c), more, 1])
    after = probability(
        likelihood_symbol(feature, c, "'"), frac(above, training.tokens[c] + more + training.spread(feature))
    )
    p.answer(before, after, marks=2, asks=["the likelihood now", "the likelihood after the change"])
    p.slip(after, frac(above, training.tokens[c] + training.spread(feature)), "left the denominator unchanged")
    p.point(
        "Small counts are unsteady: just {more:words} more sightings multiply this estimate by {ratio:sf}.",
        more=more,
        ratio=after / before,
    )
    if training.seen(feature, c) <= 2:
        p.point("With a count of {seen}, the estimate owes much to the arbitrary 1 that smoothing adds.")
    else:
        p.point("A score multiplies several such estimates, so their errors compound.")
    p.point(case.scenario.sampling, marks=2)
    p.point("Only accuracy on held-out {items} can show whether the estimates are good enough.")
