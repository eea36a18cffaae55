"""Reads what tnkit has saved in the working folder with pandas and NetworkX, and prints it."""

import networkx as nx
import pandas as pd


def main() -> None:
    for name in ("links.csv", "nodes.csv"):
        print(pd.read_csv(name).to_csv(index=False), end="")
    frame = pd.read_parquet("days.parquet")
    print(*frame.dtypes)
    print(frame.to_csv(index=False), end="")
    for name in ("days.gexf", "hours.gexf.gz", "steps.gexf", "sum.graphml", "last.graphml"):
        graph = nx.read_gexf(name) if ".gexf" in name else nx.read_graphml(name)
        print(name, type(graph).__name__, dict(graph.nodes(data="team")))
        for source, target, data in graph.edges(data=True):
            print(source, target, data["weight"], *data.get("spells", []))


if __name__ == "__main__":
    main()
