"""Free text that compresses like prose, with JSON escapes and non-ASCII letters in it."""

import json
from functools import cache
from random import Random

from bench.workloads.values import Kind

# The letters of English, each about as often as it occurs.
CONSONANTS = "tttttnnnnssssrrrhhhddllccmmwfgypbvk"
VOWELS = "eeeeaaaoooiiu"
VOCABULARY_SIZE = 4000
NON_ASCII_WORDS = ["café", "Müller", "niño", "Łódź", "доставка", "東京", "€20", "👍"]
ESCAPED_WORDS = ['"urgent"', '15"', "thanks,\n", "--\r\n", "qty:\t2", "C:\\temp"]


@cache
def word_pool() -> list[str]:
    """Made-up words, repeated so that an even draw follows Zipf's law."""
    rng = Random(0)
    pool = (NON_ASCII_WORDS + ESCAPED_WORDS) * 200
    for rank in range(1, VOCABULARY_SIZE + 1):
        length = rng.randint(2, 4) if rank < 30 else rng.randint(4, 9)
        word = "".join(rng.choice(VOWELS if i % 2 else CONSONANTS) for i in range(length))
        pool += [word] * (2 * VOCABULARY_SIZE // rank)
    return pool


def prose(min_words: int, max_words: int, *, ascii_only: bool) -> Kind:
    """With `ascii_only`, other letters are \\u escapes, as Python writes them by default."""
    encode = json.JSONEncoder(ensure_ascii=ascii_only).encode

    def draw(rng: Random, _: int) -> str:
        return encode(" ".join(rng.choices(word_pool(), k=rng.randint(min_words, max_words))))

    return Kind({"type": "string"}, draw)
