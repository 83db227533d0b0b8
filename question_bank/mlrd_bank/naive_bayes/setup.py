"""Opening parts: the model, its estimators, and first figures from the data."""

from math import prod

from mlrd_author.authoring import SETUP, Script, part
from mlrd_solvers.working import count, frac, num, probability, tex, total

from .case import Case, has_attributes, has_documents
from .givens import estimate_formula
from .schemes import answer_priors, each_class, tally
from .workings import cited


@part("naive-bayes.types-tokens", SETUP, marks=(2, 3), needs=["data"], when=has_documents, weight=2.5)
def types_tokens(case: Case, p: Script) -> None:
    training = case.training
    types = {c: len(training.counts[c]) for c in case.classes}
    within = "in each class and " if p.marks == 3 else ""
    p.ask(
        "Count the word tokens in each class, and the word types {within}in the training data as a whole.",
        within=within,
    )
    p.explain("Every occurrence of a word is a token; each distinct word is one type.")
    p.answer(*training.tokens.values(), marks=1, asks=each_class(case, p, "the tokens in {c}"), brief=True)
    for c, tokens in training.tokens.items():
        p.slip(tokens, types[c], "counted types, where tokens are needed")
    if within:
        steps = [count(f"|V_{{{tex(c)}}}|", types[c]) for c in case.classes]
        p.answer(*steps, marks=1, asks=each_class(case, p, "the types in {c}"), brief=True)
    p.explain("The vocabulary is {words}.", words=[cited(word) for word in training.outcomes])
    p.answer(training.vocabulary, marks=1, asks="the types in all the training data")
    p.slip(training.vocabulary, sum(types.values()), "counted a word again for each class that uses it")
    p.slip(training.vocabulary, total(training.tokens.values()), "counted tokens, where types are needed")
    tally(case, p)


@part("naive-bayes.rule", SETUP, marks=(3, 4), needs=["data"], gives=["priors"], weight=1.5)
def rule(case: Case, p: Script) -> None:
    p.let(
        parts=p.say(r"the words $f_1, \ldots, f_m$" if case.is_text else "the attribute values $f_1, f_2, f_3$"),
        derive=", showing how it follows from Bayes' theorem" * (p.marks == 4),
    )
    p.ask("""State the rule by which the classifier labels {item:a} with {parts}{derive}. Say what it assumes, and
        estimate the prior of each class, without smoothing.""")
    p.point(r"It chooses $\hat{c} = \operatorname*{argmax}_c P(c) \prod_i P(f_i \mid c)$.")
    p.point(
        "It assumes that the {things} are independent of one another *given the class*.",
        things="words" if case.is_text else "attributes",
    )
    p.point(r"""By Bayes' theorem $P(c \mid f) = P(c)\,P(f \mid c)/P(f)$, where $f$ stands for all the features;
        $P(f)$ is the same for every class, so it can be dropped.""")
    if case.is_text:
        p.point("It assumes that a word's position does not matter: {item:a} is a bag of words.")
    else:
        p.point(r"The assumption lets $P(f_1, f_2, f_3 \mid c)$ be written as a product of three factors.")
    p.explain(
        "For full marks, the answer must have {needed}.",
        needed="the rule, its derivation and independence" if p.marks == 4 else "both the rule and independence",
    )
    answer_priors(case, p)


@part("naive-bayes.rule", SETUP, marks=(3, 4), needs=["data"])
def estimators(case: Case, p: Script) -> None:
    training, c = case.training, p.shape.pick(case.classes)
    feature = p.shape.pick(case.scenario.attributes).values[0] if case.scenario.attributes else case.evidence[0]
    if case.is_text:
        scope = ", counting tokens and using one vocabulary for all classes"
        symbols = "$n$ of the $N_c$ tokens in class $c$ are $w$, and $V$ is the vocabulary of all the classes"
        unseen = p.say("a vocabulary word that did not occur in that class")
    else:
        scope = ""
        symbols = "$n$ of the $N_c$ {items} in class $c$ have the value $v$, whose attribute has $k$ values"
        unseen = p.say("a value of {name} if its count in that class were zero", name=case.attribute_of(feature).name)
    p.ask(
        """Give formulae for the unsmoothed priors and the add-one smoothed likelihoods{scope}. Define your
        symbols{why}. What likelihood would class {c} give to {unseen}?""",
        scope=scope,
        why=", and say why the smoothing is needed" * (p.marks == 4),
        c=c,
        unseen=unseen,
    )
    p.point("$P(c) = D_c/D$, where $D_c$ of the $D$ training {items} are in class $c$.")
    p.point(f"{estimate_formula(case)}, where {symbols}.")
    p.point("Unsmoothed, one {feature} never seen with a class makes its product zero, whatever the other evidence.")
    p.point("The denominator grows by as much as the numerators do in all, so the estimates still sum to 1.")
    p.explain("For full marks, the answer must have both formulae{also}.", also=" and the reason" * (p.marks == 4))
    floor = probability(
        rf"P(\text{{unseen}} \mid {tex(c)})", frac(num(0) + 1, training.tokens[c] + training.spread(feature))
    )
    p.answer(floor, marks=1, asks=p.say("the likelihood of a {feature} never seen in {c}", c=c))
    p.slip(floor, frac(1, training.tokens[c]), "added one to the count but nothing to the denominator")


@part("naive-bayes.estimate", SETUP, marks=(2, 3), needs=["data"], gives=["priors"], excludes=["zero_count"])
def frequencies(case: Case, p: Script) -> None:
    training = case.training
    common = sorted(training.outcomes, key=lambda f: -sum(training.seen(f, c) for c in case.classes))
    feature = p.data.pick(common[:3])
    p.ask(
        r"""For each class $c$, give the maximum-likelihood (unsmoothed) estimates of the prior $P(c)$ and of
        $P(@{f:it} \mid c)$, the probability that {meaning} *{f}*.""",
        f=feature,
        meaning="a token in that class is"
        if case.is_text
        else p.say("{item:a} in that class has {name} =", name=case.attribute_of(feature).name),
    )
    answer_priors(case, p)
    p.explain(
        "A likelihood is the count over the class's {whole}.", whole="tokens" if case.is_text else p.say("{items}")
    )
    steps = [case.unsmoothed.likelihood(feature, c) for c in case.classes]
    p.answer(*steps, marks=p.marks - 1, asks=each_class(case, p, "the likelihood of *{f}* in {c}", f=feature))
    everywhere = sum(training.seen(feature, c) for c in case.classes)
    for c, likelihood in zip(case.classes, steps, strict=True):
        seen = training.seen(feature, c)
        p.slip(likelihood, frac(seen, everywhere), "found the probability of the class given the {feature}")
        p.slip(likelihood, frac(seen, training.sizes[c]), "divided by the class's {items}, where its tokens are needed")
    tally(case, p)


@part("naive-bayes.independence", SETUP, marks=(2, 4), needs=["data"], excludes=["rule"], when=has_attributes)
def parameters(case: Case, p: Script) -> None:
    extra, values = p.data.integer(2, 6), p.data.integer(3, 6)
    sizes = [len(attribute.values) for attribute in case.scenario.attributes]
    classes = len(case.classes)
    naive = count(r"\text{naive}", classes * total([*(size - 1 for size in sizes), num(extra) * (values - 1)]))
    joint = count(r"\text{joint}", classes * (prod(sizes) * num(values) ** extra - 1))
    p.ask(
        """Suppose that {extra:words} more attributes were recorded, each with {values:words} values. How many free
        parameters would the likelihoods of all the classes then have under Naive Bayes, and how many if each class
        had a full joint distribution over the attributes? Do not count the priors in either case.{why}""",
        extra=extra,
        values=values,
        why=" What makes the saving possible, and why does it matter here?" * (p.marks == 4),
    )
    p.explain(
        """A distribution over $k$ outcomes has $k - 1$ free parameters. Naive Bayes has one for each attribute in
        each class. The present attributes have {combinations} combinations of values.""",
        combinations=prod(sizes),
    )
    p.answer(naive, joint, marks=2, asks=["the parameters of Naive Bayes", "the parameters of the joint model"])
    forgot = "forgotten that each distribution sums to 1"
    p.slip(naive, classes * (sum(sizes) + extra * values), forgot)
    p.slip(joint, classes * prod(sizes) * values**extra, forgot)
    if p.marks == 4:
        p.point("The attributes are taken to be independent of one another given the class.")
        p.point(
            "With only {n} training {items}, most combinations would never be seen.",
            n=sum(case.training.sizes.values()),
        )
        p.point("Each naive estimate draws on every {item} in its class, so it is far steadier.")
