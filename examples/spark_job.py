"""Aligns a corpus and counts its rules on Apache Spark, with a saved model. See docs/scale.md.

Every worker needs `treelink`, the model and the output folder under the driver's paths.
"""

import argparse
import os
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyspark import SparkContext

# `pipe` runs one command for all shards and carries only text. So each shard's first line names
# the file for its counts, which are binary. A shard without pairs has no line, and gets no file.
COUNT = 'IFS= read -r file || exit 0; exec "$@" --to counts -o "$file"'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="`TREE ||| TREE` or JSON Lines")
    parser.add_argument("--model", required=True, type=Path, help="from `treelink train`")
    parser.add_argument("-o", "--output", required=True, type=Path, help="a new folder")
    parser.add_argument("--shards", type=int, default=2, help="the least number for each file")
    parser.add_argument("--kind", default="synchronous", help="as for `treelink rules`")
    arguments = parser.parse_args()
    # Spark would take the files of a folder in any order.
    if missing := [path for path in arguments.corpus if not path.is_file()]:
        parser.error(f"{missing[0]} is not a file")
    output: Path = arguments.output.resolve()
    output.mkdir()
    options = ["-", "--model", str(arguments.model.resolve()), "--threads", "1", "--quiet"]
    # `pipe` would otherwise run the command in an empty environment.
    env = {name: os.environ[name] for name in ("PATH", "TMPDIR") if name in os.environ}

    def counts(shard: int) -> Path:
        return output / f"{shard:05}.counts"

    def with_file_name(shard: int, pairs: Iterable[str]) -> Iterator[str]:
        for number, pair in enumerate(pairs):
            if number == 0:
                yield str(counts(shard))
            yield pair

    with SparkContext(appName="treelink") as spark:
        files = [f"file://{path.resolve()}" for path in arguments.corpus]
        # Nothing is shuffled, so the shards and their lines stay in the order of the corpus.
        pairs = spark.union([spark.textFile(file, arguments.shards) for file in files])
        align = shlex.join(["treelink", "align", *options])
        pairs.pipe(align, env, checkCode=True).saveAsTextFile(f"file://{output}/links")
        rules = ["treelink", "rules", *options, "--kind", arguments.kind]
        count = shlex.join(["sh", "-c", COUNT, "sh", *rules])
        pairs.mapPartitionsWithIndex(with_file_name).pipe(count, env, checkCode=True).count()
        shards = [file for file in map(counts, range(pairs.getNumPartitions())) if file.exists()]
    subprocess.run(["treelink", "rules", "merge", *shards, "-o", output / "rules.txt"], check=True)


if __name__ == "__main__":
    main()
