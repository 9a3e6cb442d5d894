"""Print random calls with Python's answers, a line each: `python3 record_calls.py COUNT > cases.jsonl`."""

import fnmatch
import json
import os.path
import random
import re
import shlex
import sys
import warnings
from collections.abc import Callable
from typing import Any

PATTERN = r"""a b a b é 1 - _ . . ^ $ $ * + ? *? +? {2} {,2} {1,} { } | \d \w \W \s \S \b \A \Z \. \n \- \1 [ab] [^a] [a-]
[]a] [\w-] [^\s] [[a] [a&&b] (a) (a|b) (b*) (.*) (?:ab) (?P<n>a) (?=a) (?!b) (?<=a) (?<!b) (?i:A) (^a) (a$) (?:^|b) ( ) #"""
REPLACEMENT = r"X X \1 \g<0> \g<n> \n \\ \. $1 \0 &"


def words(pieces: str | list[str], most: int) -> str:
    return "".join(random.choices(pieces, k=random.randint(0, most)))


def regex_arguments() -> list[str]:
    flags = random.choice(["", "", "", "", "(?m)", "(?s)", "(?i)", "(?x)", "(?a)"])
    return [flags + words(PATTERN.split(), 4), words(REPLACEMENT.split(), 2), words("aaabbA1é _-.\n\n", 7)]


CALLS: dict[str, tuple[Callable[..., Any], Callable[[], list[str]]]] = {
    "sub": (re.sub, regex_arguments),
    "split": (shlex.split, lambda: [words("ab \t\n'\"\\#$", 8)]),
    "quote": (shlex.quote, lambda: [words("aé' =$", 3)]),
    "fnmatch": (fnmatch.fnmatchcase, lambda: [words("ab-]!", 2), words("ab**?[[]]!-", 5)]),
    "normpath": (os.path.normpath, lambda: [words(["a", ".", "..", "/", "/"], 7)]),
    "splitext": (os.path.splitext, lambda: [words("a../", 6)]),
    "repr": (repr, lambda: [words("a'\"\\\n\0\x7f\x85\xa0\xad\u0301\u200b\u2028\ue000\U0001f600", 4)]),
}


def main() -> None:
    warnings.simplefilter("ignore")
    random.seed(1)
    for _ in range(int(sys.argv[1])):
        name = random.choice(["sub"] * 6 + list(CALLS))
        function, arguments = CALLS[name][0], CALLS[name][1]()
        try:
            answer = function(*arguments)
        except (re.error, ValueError, IndexError):
            answer = None
        print(json.dumps([name, arguments, answer]))


if __name__ == "__main__":
    main()
