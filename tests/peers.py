"""Answers about a treebank file from other people's readers, for the tests to compare with.

Usage: peers.py penn|export|tigerxml FILE   the words of each tree, one tree a line
       peers.py graph FILE                  each node and edge of a TIGER-XML file, sorted
       peers.py entries FILE                each entry of a Stockholm TreeAligner file, sorted
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from nltk import Tree
from treetools import treeinput, trees


def sentences(reader: str, path: str) -> Iterator[str]:
    if reader == "penn":
        for line in Path(path).read_text(encoding="utf-8").split("\n")[:-1]:
            words = " ".join(word for word, tag in Tree.fromstring(line).pos() if tag != "-NONE-")
            yield words.replace("-LRB-", "(").replace("-RRB-", ")")
        return
    for tree in getattr(treeinput, reader)(path, "utf-8", quiet=True):
        leaves = (leaf.data for leaf in trees.terminals(tree) if leaf.data["word"])
        yield " ".join(leaf["word"] for leaf in leaves if leaf["label"] != "-NONE-")


def describe(element: ElementTree.Element) -> str:
    return f"{element.tag} {sorted(element.attrib.items())}"


def graph(path: str) -> Iterator[str]:
    for sentence in ElementTree.parse(path).iter("s"):
        yield f"{describe(sentence)} {[word.get('id') for word in sentence.iter('t')]}"
        for node in (*sentence.iter("t"), *sentence.iter("nt")):
            if not node.attrib["id"].endswith("_VROOT"):
                yield describe(node)
                yield from (f"{node.get('id')} {describe(edge)}" for edge in node)


def entries(path: str) -> Iterator[str]:
    for entry in ElementTree.parse(path).findall("alignments/*"):
        yield " ".join(map(describe, entry.iter()))


def main() -> None:
    kind, path = sys.argv[1:]
    listings = {"graph": graph, "entries": entries}
    for line in sorted(listings[kind](path)) if kind in listings else sentences(kind, path):
        print(line)


if __name__ == "__main__":
    main()
