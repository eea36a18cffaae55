"""Contact chains and outbreaks. Every step of a path is later than the one before."""

from pathlib import Path

import numpy as np
import pandas as pd
import reticula
from numpy.typing import NDArray
from raphtory import Graph, algorithms
from run import Answer, Work

Integers = NDArray[np.int64]


def read(folder: Path) -> tuple[int, Integers]:
    """Returns the number of nodes, and rows of source, target and time."""
    table = pd.read_csv(folder / "log.txt", sep=" ", header=None).to_numpy()
    return int(table[0, 0]), table[1:]


def distinct(rows: Integers) -> Integers:
    """Drops self-loops and repeated rows. The rows are sorted, so repeats are neighbours."""
    first = np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)]
    kept: Integers = rows[first & (rows[:, 0] != rows[:, 1])]
    return kept


def reticula_chains(folder: Path) -> Work:
    nodes, rows = read(folder)

    def work() -> Answer:
        # The clusters of all events at once are far quicker than one search for each node.
        edge = reticula.directed_temporal_edge[reticula.int64, reticula.int64]
        net = reticula.directed_temporal_network[reticula.int64, reticula.int64](
            [edge(*row) for row in distinct(rows).tolist()]
        )
        reached: list[set[int]] = [set() for _ in range(nodes)]
        for event, cluster in reticula.out_clusters(net, reticula.temporal_adjacency.simple[edge]()):
            reached[event.tail()].update(cluster.interval_sets())
        ingoing = np.zeros(nodes)
        for source, members in enumerate(reached):
            members.discard(source)
            ingoing[list(members)] += 1
        return {"in": ingoing, "out": [len(members) for members in reached]}

    return work


def bit_sets(folder: Path) -> Work:
    """tnkit's method, a day at a time. Reticula's clusters do not fit in memory here."""
    nodes, rows = read(folder)
    width = 2048

    def work() -> Answer:
        links = distinct(rows)
        days = []
        for day in np.split(links, np.flatnonzero(np.diff(links[:, 2])) + 1):
            day = day[np.argsort(day[:, 1], kind="stable")]
            targets, starts = np.unique(day[:, 1], return_index=True)
            days.append((day[:, 0].copy(), targets, starts))
        ingoing, outgoing = np.full(nodes, -1), np.full(nodes, -1)
        for first in range(0, nodes, width):
            own = np.arange(min(width, nodes - first))
            reached = np.zeros((nodes, width // 64), np.uint64)
            reached[first + own, own // 64] = np.uint64(1) << (own % 64).astype(np.uint64)
            for sources, targets, starts in days:
                reached[targets] |= np.bitwise_or.reduceat(reached[sources], starts)
            ingoing += np.bitwise_count(reached).sum(axis=1, dtype=np.int64)
            bits = np.unpackbits(reached.view(np.uint8), axis=1, bitorder="little")
            outgoing[first + own] += bits.sum(axis=0, dtype=np.int32)[own]
        return {"in": ingoing, "out": outgoing}

    return work


def raphtory_outbreaks(folder: Path) -> Work:
    nodes, rows = read(folder)

    def work() -> Answer:
        graph = Graph()
        graph.load_edges(pd.DataFrame(rows, columns=["source", "target", "time"]), "time", "source", "target")
        seeds = np.argsort(-np.bincount(rows[:, 0], minlength=nodes), kind="stable")[:20].tolist()
        start = int(rows[0, 2]) - 1
        runs = [algorithms.temporal_SEIR(graph, seeds, 0.3, start, rng_seed=run) for run in range(1000)]
        return {"sizes": [len(run) for run in runs]}

    return work
