"""Extensions: using the laws to plan a corpus or a lexicon, and probing the laws themselves."""

from dataclasses import replace

from mlrd_author.authoring import EXTEND, Script, part, require
from mlrd_solvers import language_laws as laws
from mlrd_solvers.language_laws import Heaps, positive
from mlrd_solvers.working import argmin, choice, dec, decide, exp, frac, hundredths, log, num, probability

from .case import Case
from .corpus import figures, jitter


@part("language-laws.design", EXTEND, marks=(5, 6), needs=["zipf_law", "vocabulary"])
def lexicon_size(case: Case, p: Script) -> None:
    size, target = 100 * p.data.integer(5, 20), hundredths(p.data.integer(82, 92))
    p.let(size=size, target=target)
    p.ask(r"""A compact version of the {tool} can store only the commonest words. For a rough plan, assume {plain_law}
        and $\alpha = 1$ over all the types, and that $H_n = \sum_{r=1}^{n} 1/r \approx \ln n + 0.577$.""")
    whole = laws.harmonic("H_{|V|}", case.corpus.types)
    covered = probability(r"\text{coverage}", laws.harmonic("H_n", size).expression / whole, r"\frac{H_n}{H_{|V|}}")
    p.subpart(
        """What proportion of the corpus's tokens do the {size} commonest words cover, and how many words are needed to
        cover {target:%}?""",
        marks=p.marks - 2,
    )
    p.explain("The $n$ commonest words have $kH_n$ tokens, and $k$ cancels.")
    p.work(whole)
    p.answer(covered, marks=2, asks="the proportion of tokens covered")
    p.slip(covered, laws.as_decimal(frac(size, case.corpus.types)), "found the proportion of types")
    needed = positive("n", exp(target * whole - laws.EULER), rf"\exp({float(target)}H_{{|V|}} - 0.577)")
    p.answer(needed, marks=p.marks - 4, asks="the number of words needed")
    p.slip(needed, target * case.corpus.types, "taken that proportion of the types")
    p.slip(needed, 10 ** (target * whole - laws.EULER), "undone a natural log with a power of 10")
    p.subpart("Why is coverage of tokens a poor guide to the words worth storing?", marks=2)
    p.point("Much of the coverage comes from function words such as *{top}*, which say little about the subject.")
    p.point("The most informative words are rarer ones, such as {novelties}, and these are the first to go.")
    p.point("Coverage is measured on the corpus itself; it will be lower on new text, which brings unseen words.")


@part("language-laws.design", EXTEND, marks=(5, 6), needs=["heaps_fit"])
def corpus_budget(case: Case, p: Script) -> None:
    gain, length = 5 * p.data.integer(5, 16), 10 * p.data.integer(8, 25)
    growth = case.heaps.growth_needed(hundredths(100 + gain))
    extra = positive(r"\text{number needed}", (growth - 1) * case.corpus.tokens / length, rf"(N'/N - 1)N/{length}")
    available = figures(float(extra) * p.data.pick([0.7, 0.8, 1.25, 1.4]), 2)
    p.let(gain=hundredths(gain), length=length, available=available)
    p.ask("""The {tool} needs a vocabulary {gain:%} larger than the corpus now provides, so more {documents} are to be
        collected. They average {length} tokens each.""")
    counted = p.marks - 2
    p.subpart(
        "Using {value}, find the factor by which the corpus must grow, and the number of extra {documents} needed."
        + " Would {available} be enough?" * (counted == 4),
        marks=counted,
        value=p.source("heaps_fit", r"value of $\beta$"),
    )
    p.explain(r"By Heaps' law, $|V'|/|V| = (N'/N)^\beta$, whatever $K$ is.")
    p.answer(growth, marks=2, asks="the factor by which the corpus must grow")
    p.slip(growth, hundredths(100 + gain) ** case.heaps.beta, "swapped types and tokens")
    p.slip(growth, hundredths(100 + gain), "scaled the corpus in proportion to the vocabulary")
    p.answer(extra, marks=1, asks="the number of extra {documents} needed")
    p.slip(extra, growth * case.corpus.tokens / length, "counted the text that is already in the corpus")
    if counted == 4:
        p.answer(
            choice(r"\text{enough}", decide(extra, "<=", available)),
            marks=1,
            asks="whether {available} would be enough",
        )
    p.subpart("Suggest how useful words could be gained more cheaply.", marks=2)
    p.point("Choose text unlike what is already there, from other periods or writers: " + case.scenario.drift + ".")
    p.point("Import ready-made lists, where they exist, of {novelties}.")
    p.point("Generate the inflections of known words by rule, as with *{forms}*.")
    p.point("Skip repetitive text, which adds tokens and no types: " + case.scenario.stock + ".")


@part("language-laws.design", EXTEND, marks=(5, 6), needs=["heaps_fit"], excludes=["heaps_fit"], weight=1.5)
def two_languages(case: Case, p: Script) -> None:
    english, language = case.heaps, case.scenario.language
    lead = p.data.integer(10, 16)
    scale = round(case.corpus.heaps_k / p.data.integer(3000, 9000) ** (lead / 100))
    other = Heaps(num(scale), hundredths(case.corpus.beta + lead))
    size = 10_000 * p.data.integer(8, 40)
    predictions = {"English": english.types(size, "|V|"), language: other.types(size, "|V'|")}
    seen = jitter(p.data, float(p.data.pick(list(predictions.values()))), 6)
    p.let(other=other, size=size, seen=seen)
    p.ask(r"""The project acquires {sister}, in {language}, for which Heaps' law has $K' = @{other.k}$ and
        $\beta' = @{other.beta}$. In an unlabelled file from one of the two collections, each word has been
        replaced by a code number. The file has {size} tokens and {seen} types.""")
    p.subpart(
        """Predict the file's number of types under each law, and so say which language it is more likely to be in. For
        a file of what length would this test be of no use at all?""",
        marks=p.marks - 2,
    )
    p.answer(
        *predictions.values(), marks=1, asks=["the types predicted for English", "the types predicted for {language}"]
    )
    nearer = argmin({name: abs(predicted - seen) for name, predicted in predictions.items()})
    p.explain(
        "The file's {seen} types are nearer to the prediction for {nearer}; the gaps follow.", nearer=nearer.result
    )
    p.answer(choice(r"\text{language}", nearer), marks=1, asks="the more likely language")
    crossing = english.crossing(other)
    p.explain(r"The test fails where the laws agree, so that $KN^\beta = K'N^{\beta'}$.")
    p.answer(crossing, marks=p.marks - 4, asks="the length at which the test is useless")
    p.slip(crossing, (english.k / other.k) ** (other.beta - english.beta), "raised to the power where a root is needed")
    p.subpart("Why might {language} have the larger exponent?", marks=2)
    p.point("{language} builds words from strings of suffixes, so each stem appears as many different types.")
    p.point("English says the same with separate function words, which add tokens but few types.")
    p.point("The collections may also differ in subject, in spelling or in tokenisation, and not only in language.")


@part("language-laws.unseen-words", EXTEND, marks=(5, 6), needs=["vocabulary"], gives=["smoothing"])
def unknown_token(case: Case, p: Script) -> None:
    corpus = case.corpus
    p.ask(r"""A model of the corpus has one extra type, `UNK`, with a count of zero, to stand for every unseen word. A
        word's probability is $(\text{count} + \omega)/(N + \omega T)$, where $N$ is the number of tokens and $T$
        the number of types, including `UNK`.""")
    smoothed = probability(r"P(\texttt{UNK})", frac(1, num(corpus.tokens) + corpus.types + 1), r"\frac{1}{N + T}")
    rate = probability("p", frac(dec(corpus.hapaxes), corpus.tokens), r"\frac{n_1}{N}")
    p.subpart(
        r"""Find the probability of `UNK` when $\omega = 1$. A good estimate of the chance of an unseen word is the
        share of the tokens taken by words that occur only once. How many times larger is that?""",
        marks=2,
    )
    factor = positive(r"\text{ratio}", rate / smoothed, r"p/P(\texttt{UNK})")
    p.answer(smoothed, marks=1, asks="the smoothed probability of `UNK`")
    p.slip(smoothed, frac(1, corpus.types + 1), "left the tokens out of the denominator")
    p.work(rate)
    p.answer(factor, marks=1, asks="how many times larger the good estimate is")
    by_types = laws.as_decimal(frac(corpus.hapaxes, corpus.types) / smoothed)
    p.slip(factor, by_types, "divided by the types, where the tokens are needed")
    p.subpart(r"Show that no choice of $\omega$ closes the gap, and propose a better scheme.", marks=p.marks - 2)
    p.explain("Full marks need both the bound and a better scheme.")
    p.point(
        r"""$P(\texttt{UNK}) = 1/(N/\omega + T)$ rises with $\omega$ but stays below $1/T \approx @{limit:sf}$,
        far short of {rate:sf}.""",
        marks=2,
        limit=frac(1, corpus.types + 1),
        rate=rate,
    )
    p.point("`UNK` is smoothed as one rare word, though it stands for an endless supply of them, such as {novelties}.")
    p.point("""Replace each of the {corpus.hapaxes} words that occur once by `UNK` before training, or reserve that
        share for it and scale the other probabilities down.""")
    p.point("Check the share against the rate of unseen words in held-out {documents}.")


@part("language-laws.preprocessing", EXTEND, marks=(5, 6), needs=["heaps_fit"], gives=["stemming"])
def stemmed_growth(case: Case, p: Script) -> None:
    scenario, factor = case.scenario, p.data.pick([20, 50, 100])
    early = p.data.integer(12, 20)
    small, large = hundredths(early), hundredths(early + p.data.integer(10, 18))
    p.let(small=small, large=large, start=case.corpus.tokens // factor)
    p.ask("""A stemmer is applied to the corpus. It reduces the number of types by {small:%} in the first {start}
        tokens, and by {large:%} in the whole corpus.""")
    p.subpart(
        r"Assuming that Heaps' law holds before and after stemming, use {value} to find the new exponent $\beta'$.",
        marks=3,
        value=p.source("heaps_fit", r"value of $\beta$"),
    )
    p.explain(r"""Stemming keeps every token. If it keeps shares $s_1$ and $s_2$ of the types at sizes $N_1$ and $N_2$,
        the rise of the log–log line between them changes by $\log s_2 - \log s_1$, and its run is the same.""")
    change = log(dec(1 - large) / dec(1 - small), 10) / log(factor, 10)
    formula = r"\beta + \frac{\log_{10}(s_2/s_1)}{\log_{10}(N_2/N_1)}"
    exponent = positive(r"\beta'", case.heaps.beta + change, formula)
    p.answer(exponent, marks=3, asks="the exponent after stemming")
    p.slip(exponent, case.heaps.beta - change, "inverted the ratio of the shares")
    p.slip(exponent, case.heaps.beta * (1 - large), "reduced the exponent in proportion to the types")
    p.subpart("Does stemming solve the problem of unseen words? What does it cost?", marks=p.marks - 3)
    p.explain("Keep one mark for the cost.")
    p.point("No: the exponent, {exponent:sf}, is still positive, so growth never stops.", exponent=exponent)
    p.point("It helps with new forms of known words, pooling the counts of *{forms}*.")
    p.point("It does nothing for {novelties}, or for {errors}.")
    p.point(f"It merges words that differ in meaning: with an eager stemmer, {scenario.overstemmed}.")


@part("language-laws.zipf", EXTEND, marks=(4, 5), needs=["zipf_fit"], gives=["shift"], excludes=["ends"], weight=2)
def fit_shift(case: Case, p: Script) -> None:
    top, rank = case.corpus.top_frequency, p.data.integer(2, 5)
    shift = case.zipf.shift_matching(top)
    require(shift > num("0.5"), "a head that needs a shift")
    predicted = replace(case.zipf, shift=shift).frequency(rank)
    p.ask("The commonest word, *{top}*, occurs {corpus.top_frequency} times, less often than the fit predicts.")
    p.subpart(
        """Keeping {values}, find the rank shift $@{shift_symbol:tex}$ that makes Zipf's law exact for this word, and
        the frequency that it then predicts at rank~{rank}.""",
        marks=3,
        values=p.source("zipf_fit", r"values of $k$ and $\alpha$"),
        rank=rank,
    )
    p.explain(r"At rank 1 the law requires $(1 + @{shift_symbol:tex})^\alpha = k/f_\text{top}$.")
    p.answer(shift, marks=2, asks="the rank shift")
    p.slip(shift, shift.expression + 1, "forgotten to subtract the rank")
    p.slip(shift, case.zipf.k / top - 1, "left out the exponent")
    p.answer(predicted, marks=1, asks="the frequency predicted with the shift")
    p.subpart("How would you test whether the shifted law is really the better model?", marks=p.marks - 3)
    p.point("Fit both laws on some of the {documents}, and compare their errors or likelihoods on the others.")
    p.point("An extra parameter never worsens the best fit to the data that chose it, so that fit proves nothing.")
    p.point("Refit all three parameters together, and compare over many ranks: this shift rests on a single word.")


@part(
    "language-laws.heaps",
    EXTEND,
    marks=(5, 6),
    needs=["zipf_fit", "heaps_law", "vocabulary"],
    excludes=["ends"],
    difficulties=["standard", "hard"],
    weight=1.5,
)
def heaps_from_zipf(case: Case, p: Script) -> None:
    p.ask(r"""Suppose that {plain_law} holds at every rank, that $\alpha$ stays fixed as a corpus grows, and that
        $k = \gamma N$ for a constant $\gamma$. Take the vocabulary to end at the rank where the predicted frequency
        falls to~1.""")
    p.subpart("Show that Heaps' law follows.", marks=2)
    p.point(r"The last rank is $|V|$, so $\gamma N/|V|^\alpha = 1$.")
    p.point(r"Hence $|V| = \gamma^{1/\alpha}N^{1/\alpha}$, which is a constant times a power of $N$.")
    p.point(r"Comparing with $|V| = KN^\beta$ gives $K = \gamma^{1/\alpha}$ and $\beta = 1/\alpha$.")
    p.subpart(
        """Using {values}, find the Heaps exponent and the number of types that this implies for the present corpus.
        Account for the difference from the true number of types.""",
        marks=p.marks - 2,
        values=p.source("zipf_fit", r"values of $k$ and $\alpha$"),
    )
    exponent = positive(r"\beta", 1 / case.zipf.alpha, r"1/\alpha")
    types = positive("|V|", case.zipf.k**exponent, r"k^{1/\alpha}")
    require(types > case.corpus.types * 6 // 5, "too many types")
    p.answer(exponent, types, marks=2, asks=["the implied Heaps exponent", "the implied number of types"])
    p.point(
        "The prediction is {times:sf} times the true number, because the real tail falls below the fitted line.",
        times=types / case.corpus.types,
    )
    p.point(r"The slope in the tail is what counts: a Heaps exponent near $\frac{1}{2}$ needs $\alpha$ near 2.")
    p.point("The sharp cut-off is crude: a word whose expected count is near 1 may or may not appear.")


@part("language-laws.fit-limits", EXTEND, marks=(5, 6), needs=["zipf_law"], difficulties=["standard", "hard"])
def random_typing(case: Case, p: Script) -> None:
    letters, space = p.data.integer(18, 26), hundredths(p.data.integer(14, 30))
    p.let(letters=letters, space=space)
    p.ask("""A colleague wants to reject forged {documents} by checking that a batch obeys Zipf's law. A forger's
        program types at random: each keystroke is a space with probability $q = @space$, and otherwise one of
        $M = @letters$ equally likely letters.""")
    p.subpart(
        r"""When a word is made one letter longer, by what factor is its probability multiplied? Given that its rank is
        multiplied by about $M$, find the forgery's exponent $\alpha$.""",
        marks=3,
    )
    factor = probability("g", (1 - space) / letters, r"\frac{1 - q}{M}")
    alpha = positive(r"\alpha", -log(factor, 10) / log(letters, 10), r"\frac{-\log_{10} g}{\log_{10} M}")
    p.explain("A longer word needs one more keystroke to be one particular letter.")
    p.answer(factor, marks=1, asks="the factor on a word's probability")
    p.slip(factor, 1 - space, "found the factor for all words of that length together")
    p.explain(
        r"Under Zipf's law, multiplying the rank by $M$ multiplies the frequency by $M^{-\alpha}$, so that is $g$."
    )
    p.answer(alpha, marks=2, asks="the forgery's exponent")
    p.slip(alpha, -alpha.expression, r"given the slope itself, which is $-\alpha$")
    p.subpart("What does this mean for the colleague's check? Propose a better one.", marks=p.marks - 3)
    p.explain("Full marks need both the verdict and a better check.")
    p.point(
        "Gibberish gives an exponent of {alpha:sf}, close to that of English, so it would pass the check.", alpha=alpha
    )
    p.point("The law ignores word order, so real {documents} with their words shuffled would pass too.")
    p.point("Compare the words themselves with the corpus: a real batch has few tokens that are unseen.")
    p.point("Test sequences of words, which random typing cannot imitate: " + case.scenario.stock + ".")
