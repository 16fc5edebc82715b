"""How well word classes agree with gold part-of-speech tags."""

import math
from collections import Counter
from collections.abc import Iterable

from gi_cli.errors import GiError, counted
from gi_cli.models.classes import Classes
from gi_cli.sample import Sample


def tag_scores(model: Classes, words: Sample, tags: Sample) -> dict[str, float]:
    """Scores from 0 to 1, over all the occurrences. `tags` has the same rows as `words`, with a tag for each word.

    `many_to_one` is the accuracy when each class is read as its commonest tag. `v_measure` (Rosenberg and Hirschberg
    2007) is the harmonic mean of `homogeneity`, the share of the tags' entropy that the classes explain, and
    `completeness`, its converse. An unseen word counts in the class that is guessed for it.
    """
    _check_aligned(words, tags)
    joint = Counter(zip(model.rewritten(words.strings).data, tags.strings.data, strict=True))
    by_class: Counter[int] = Counter()
    by_tag: Counter[int] = Counter()
    best: Counter[int] = Counter()
    for (home, tag), count in joint.items():
        by_class[home] += count
        by_tag[tag] += count
        best[home] = max(best[home], count)
    of_classes, of_tags = _entropy(by_class.values()), _entropy(by_tag.values())
    shared = max(0.0, of_classes + of_tags - _entropy(joint.values()))
    return {
        "many_to_one": best.total() / joint.total(),
        "v_measure": 2 * shared / (of_classes + of_tags) if of_classes + of_tags else 1.0,
        "homogeneity": shared / of_tags if of_tags else 1.0,
        "completeness": shared / of_classes if of_classes else 1.0,
    }


def _check_aligned(words: Sample, tags: Sample) -> None:
    for row in range(min(len(words), len(tags))):
        length, given = words.strings.length(row), tags.strings.length(row)
        if length != given:
            found = f"{counted(given, 'tag')} for the {counted(length, 'word')} at {words.where(row)}"
            raise GiError(f"{tags.where(row)}: {found}; give one tag for each word")
    if len(words) != len(tags):
        raise GiError(f"{counted(len(tags), 'line')} of tags for {counted(len(words), 'sentence')}; give one for each")
    if not len(words.strings.data):
        raise GiError("there are no words to score")


def _entropy(counts: Iterable[int]) -> float:
    values = list(counts)
    total = sum(values)
    return sum(count / total * math.log(total / count) for count in values)
