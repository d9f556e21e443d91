"""Search a built site for answers, notices, machine paths, remote resources and broken links."""

import json
import re
import sys
import tempfile
from functools import cache
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from mdalab.notebooks.master import load_master
from mdalab.notebooks.stripping import strip_rubric, strip_solutions
from mdalab.paths import ROOT, SOLUTIONS

BINARY_SUFFIXES = {".inv", ".png", ".ttf"}
PHRASE_LENGTHS = range(3, 9)  # in words
NOTICE = re.compile(r"not (?:solved|answered) yet|course's version is used|[✓✗]|Traceback")
MACHINE_PATHS = (str(ROOT), sys.prefix, f"{tempfile.gettempdir()}/", "site-packages/")


def split_words(text):
    return tuple(re.findall(r"\w+", text))


def list_phrases(words, lengths=PHRASE_LENGTHS):
    return {words[start : start + n] for n in lengths for start in range(len(words) - n + 1)}


@cache
def load_answer_phrases():
    """Map each phrase of a solution, model answer or rubric to the name of its cell.

    A phrase is a line, or any eight consecutive words of a longer one, so formatting cannot hide
    it. Phrases that the students' notebooks contain are excluded.
    """
    cell_names, public_phrases = {}, set()
    for master in map(load_master, sorted(SOLUTIONS.glob("*/*.ipynb"))):
        for cell in master.cells:
            public_phrases |= list_phrases(split_words(cell.released_source))
            regions = strip_solutions(cell.source, cell.cell_type, cell.options).regions
            regions += strip_rubric(cell.source, cell.options).regions
            lines = [line for line in "\n".join(regions).splitlines() if "MARK SCHEME" not in line]
            for words in map(split_words, lines):
                if (length := min(len(words), PHRASE_LENGTHS[-1])) in PHRASE_LENGTHS:
                    phrases = list_phrases(words, [length])
                    cell_names |= dict.fromkeys(phrases, f"{master.lab}/{cell.id}")
    return {phrase: name for phrase, name in cell_names.items() if phrase not in public_phrases}


def find_answers(text):
    answer_phrases = load_answer_phrases()
    for phrase in sorted(answer_phrases.keys() & list_phrases(split_words(text))):
        yield f"the answer of {answer_phrases[phrase]}: {' '.join(phrase)}"


def find_answers_in_index(index_source, page_text):
    """The search index has word stems in no order, so look for answers' words that no page has."""
    index = json.loads(index_source.removeprefix("Search.setIndex(").removesuffix(")"))
    answer_words = {word.lower() for phrase in load_answer_phrases() for word in phrase}
    page_text = page_text.lower()
    for term in sorted(answer_words & {*index["terms"], *index["titleterms"]}):
        if term not in page_text:
            yield f"a word of an answer: {term}"


def find_page_faults(path, pages):
    page = pages[path]
    for output in page.select(".cell_output"):
        yield from (f"a notice: {notice}" for notice in NOTICE.findall(output.get_text()))
    for image in page.select("article img"):
        if not image.get("alt") or image["alt"].endswith(".png"):
            yield f"no alternative text: {image['src']}"
    for text in page.select_one("article").strings:
        if re.search(r"\$|\\[a-z]{2}", text) and not text.find_parent(["pre", "code"]):
            yield f"an unrendered formula: {text[:80]}"
    for element in page.select("[href], [src]"):
        url = urlsplit(element.get("href") or element.get("src") or "")
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        if url.scheme or url.netloc:
            if element.name != "a" and url.scheme != "data":
                yield f"a remote resource: {url.geturl()}"
        elif not target.is_file() or (
            url.fragment and not pages[target].find(id=unquote(url.fragment))
        ):
            yield f"a broken link: {url.geturl()}"


def scan_site(directory):
    """Describe each fault of the site in `directory`."""
    directory = directory.resolve()
    sources = {
        path: path.read_text(encoding="utf-8")
        for path in sorted(directory.rglob("*"))
        if path.is_file() and path.suffix not in BINARY_SUFFIXES
    }
    pages = {
        path: BeautifulSoup(source, "html.parser")
        for path, source in sources.items()
        if path.suffix == ".html"
    }
    findings = []
    for path, source in sources.items():
        faults = [f"a machine path: {prefix}" for prefix in MACHINE_PATHS if prefix in source]
        if path in pages:
            faults += find_page_faults(path, pages)
            source = f"{pages[path].get_text()} {' '.join(map(str, pages[path]('script')))}"
        elif path.name == "searchindex.js":
            faults += find_answers_in_index(source, " ".join(map(str, pages.values())))
        faults += find_answers(source.replace("\\n", "\n"))  # JSON escapes line breaks
        findings += [f"{path.relative_to(directory).as_posix()}: {fault}" for fault in faults]
    return findings
