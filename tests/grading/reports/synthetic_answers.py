"""A synthetic class for lab 03, with planted copies.

The clauses are model-written. An independent answer makes the same points as every other, in a
random choice of clauses and synonyms, so the class shares much of its wording by chance.
"""

# ruff: noqa: E501

import random
import re

from mdalab.grading.reports.similarity import Answers, CodeAnswer

QUESTION = (
    "Give your three rates for nine training wines, and say which one the small laboratory should "
    "promise its customers. Explain why each of the other two is too high, although mistake 2 "
    "uses no test labels. Why do the gaps close as the training set grows?"
)
# A line is a clause, {a|b} is a choice, and an answer has one clause from each paragraph.
CLAUSES = """
{I got|I found|My code gives|We obtain} {98%, 94% and 88%|0.98, 0.94 and 0.88|98.2, 93.9 and 87.6},
The {three|measured|average} {rates|scores|accuracies} {are|were|come to} {98, 94 and 88|0.982, 0.939, 0.876},
With nine wines {accuracy|the rate|performance} {falls|drops|goes down} from {98%|0.98} via {94%|0.94} to {88%|0.88},
{Roughly|About|Nearly} 98 per cent {shrinks|turns|changes} to 94 and {then|finally|at last} 88,
{Reading|Looking at|Going by} the {plot|figure|curves}, the {honest|bottom|third} line is {ten points|clearly|well} lower,

and {the lab|they|the chemist} {should|must|ought to} {promise|quote|advertise} {the last|the lowest|88%}.
so only the {third|final|smallest} {number|value|figure} is {fair|safe|realistic} to {report|give out|publish}.
{but|and} customers {can|may|should} {count on|expect|rely on} no more than {88%|0.88|that one}.
which makes {88%|the lowest|the last result} the {right|correct|sensible} {claim|guarantee|estimate}.
and I would {go with|pick|choose} the {pessimistic|leak-free|clean} {one|version|variant}.

{Testing|Scoring|Evaluating} on the training {wines|data|set} is {cheating|circular|optimistic},
The first {rate|number|result} is {inflated|biased|too good},
Mistake 1 {flatters|overrates|favours} the {rule|classifier|model},
{We|You|One} cannot {trust|use|believe} the {top|highest|resubstitution} {score|rate|curve},
{Obviously|Naturally|Of course} the {model|method|rule} {recognises|remembers|knows} what it has {seen|learned from|been shown},

{because|since|as} {each|every|any} wine {pulls|drags|moves} its class mean towards itself.
{because|since|as} a {centroid|mean|centre} of three {points|wines|samples} lies {near|close to|beside} all three.
{given that|seeing that|for} the {same|identical|very same} {bottles|rows|samples} {built|defined|produced} the centroids.
{with|having} a third of {each|every|its} {mean|average|prototype} {coming from|due to|made of} the wine being {tested|classified|judged}.
which is {plain|classic|simple} overfitting on {so few|only nine|a handful of} {examples|observations|cases}.

In the second {case|setting|experiment} the {scaling|ranges|min and max} and {axes|PCA|components} {saw|used|included} all 178 wines,
Mistake 2 {leaks|passes|smuggles} {information|knowledge|structure} from the {test|held-out|unseen} {set|rows|data},
{Even|Also} without labels, {PCA|the projection|preprocessing} {benefits|gains|profits} from {extra|more|additional} {measurements|wines|rows},
The middle {rate|value|curve} {relies|depends|rests} on {directions|eigenvectors|a covariance} {estimated|computed|fitted} from {everything|the full table|all the data},
{Fitting|Learning|Finding} the {subspace|transform|plane} before {splitting|the split|holding out} is {subtler|less obvious|also wrong},

and {a small lab|the laboratory|nobody} {has|owns|gets} {such|those|that many} {data|samples|bottles} in {practice|reality|advance}.
so the {features|scores|coordinates} are {better|cleaner|less noisy} than nine wines {allow|could give|would yield}.
{hence|thus|therefore} the {test|evaluation|check} is {no longer|not really|hardly} independent.
which {describes|measures|rates} a {pipeline|procedure|system} that {cannot|could never|will not} be {built|deployed|used}.
{whereas|while|but} {future|new|tomorrow's} {customers|samples|deliveries} {play|have|take} no part in {training|the fit|calibration}.

With {more|many|enough} training {wines|data|examples}
As {n|the sample|the training set} {grows|increases|gets larger}
{Once|When|If} {we have|there are|you collect} {dozens|plenty|lots} per {class|cultivar|group},
For {big|large|bigger} {samples|sets|sizes}, {however|though|in contrast},
{Towards|At|On} the right {end|side|edge} of the {graph|chart|plot}

{one|a single|an individual} {wine|point|row} {barely|hardly|scarcely} {matters|shifts anything|counts}.
the {estimates|means and axes|parameters} {stabilise|settle|converge}, and the {gaps|differences|biases} {vanish|close|fade}.
{all|the} three {curves|methods|protocols} {learn|find|reach} {almost|nearly|practically} the same {rule|boundary|answer}.
there is {little|not much|nothing} left to {gain|learn|win} by {peeking|leakage|looking ahead}.
sampling {noise|error|variance} {dies out|shrinks|becomes small}, and {optimism|the advantage|the bias} with it.
"""
REWORDINGS = {
    "the": "this", "and": "plus", "so": "thus", "because": "since", "wines": "samples",
    "wine": "sample", "is": "seems", "of": "among", "with": "using", "rate": "score", "a": "one",
}  # fmt: skip
VARIABLE_NAMES = ["X", "data", "A", "rows", "table", "values", "M", "Z", "train", "matrix"]
EXERCISE_COUNT = 13
# The mistakes that are possible in every exercise: (diagnosis, expression, frequency).
MISTAKES = [
    ("wrong_axis", "{0} - {0}.mean(axis=1)", 8),
    ("not_centred", "{0}", 3),
    ("overall_mean", "{0} - {0}.mean()", 2),
    (None, "{0} - {0}.sum(axis=0)", 1),
    (None, "{0} / {0}.mean(axis=0)", 1),
    (None, "{0}.mean(axis=0) - {0}", 1),
]


def build_text(generator):
    clauses = [generator.choice(group.splitlines()) for group in CLAUSES.strip().split("\n\n")]
    text = re.sub(r"\{(.*?)\}", lambda m: generator.choice(m[1].split("|")), " ".join(clauses))
    return f"{QUESTION}\n\n{text}" if generator.random() < 0.2 else text


def reword_text(text, generator):
    """Replace half of the words that have a synonym, drop 4% of all, and swap two sentences."""
    words = [
        REWORDINGS.get(word, word) if generator.random() < 0.5 else word
        for word in text.removeprefix(QUESTION).split()
        if generator.random() > 0.04
    ]
    first, *others = re.split(r"(?<=\.) ", " ".join(words))
    return " ".join([first, *others[1:2], *others[:1], *others[2:]])


def build_code(mistakes, generator):
    """One answer for each item of `mistakes`, which is None if correct, with new variable names."""
    answers = {}
    for index, mistake in enumerate(mistakes):
        diagnosis, expression, _ = mistake or (None, "{0} - {0}.mean(axis=0)", 0)
        name, result = generator.sample(VARIABLE_NAMES, 2)
        source = f"def f({name}):\n    {result} = {expression.format(name)}\n    return {result}"
        answers[f"exercise{index}"] = CodeAnswer(source, mistake is None, diagnosis)
    return answers


def build_class(size, seed):
    """Returns the submissions and the 10 planted pairs: 4 copy text, 3 code, and 3 both."""
    generator = random.Random(seed)
    frequencies = [frequency for *_, frequency in MISTAKES]
    mistakes = [
        [
            generator.choices(MISTAKES, frequencies)[0] if generator.random() < error_rate else None
            for _ in range(EXERCISE_COUNT)
        ]
        for error_rate in (generator.betavariate(1.5, 8) for _ in range(size))
    ]
    texts = [build_text(generator) for _ in range(size)]
    indices = generator.sample(range(size), 20)
    planted = list(zip(indices[:10], indices[10:], strict=True))
    for original, copy in planted[:7]:
        texts[copy] = reword_text(texts[original], generator)
    for original, copy in planted[4:]:
        copied = [*generator.choices(MISTAKES[2:], k=4), *[None] * (EXERCISE_COUNT - 4)]
        mistakes[original] = mistakes[copy] = generator.sample(copied, EXERCISE_COUNT)
    submissions = [
        Answers({"which_rate": text}, build_code(student_mistakes, generator))
        for text, student_mistakes in zip(texts, mistakes, strict=True)
    ]
    return submissions, {tuple(sorted(pair)) for pair in planted}
