"""Turns the rows of a CSV file into each method's fields."""

from typing import Any

from mlrd_author.solving.tables import CLASSES, Sheet

_CLUSTERS = ("cluster", "clusters", "predicted", "assigned")
_GOLD = ("gold", "true", "truth", "actual", "class")


def points_table(sheet: Sheet) -> dict[str, Any]:
    """A row for each point. Rows whose names begin with "centroid" are the start instead."""
    sheet.split()
    named, rows = sheet.take_names(), sheet.features()
    if named is None:
        return {"points": rows}
    points: list[tuple[str, list[str]]] = []
    start: list[tuple[str, list[str]]] = []
    for name, row in zip(named.text("names"), rows, strict=True):
        (start if name.lower().startswith("centroid") else points).append((name, row))
    names = [name for name, _ in points]
    return {
        "points": [row for _, row in points],
        "initial_centroids": [row for _, row in start] or None,
        "names": names if all(names) else None,
    }


def labelled_table(sheet: Sheet) -> dict[str, Any]:
    """A row for each point, with its cluster."""
    sheet.split(*_CLUSTERS)
    labels = sheet.take_outcome(*_CLUSTERS, *CLASSES, "group", is_class=True).labels("the cluster")
    named = sheet.take_names()
    return {"points": sheet.features(), "labels": labels, "names": named.labels("names") if named else None}


def labels_table(sheet: Sheet) -> dict[str, Any]:
    """Columns headed gold and cluster, or else two columns in that order."""
    sheet.split(*_GOLD, *_CLUSTERS, *CLASSES, "group")
    gold, clusters = sheet.take_each(gold=_GOLD, cluster=_CLUSTERS)
    return {"gold": gold.labels("the gold class"), "clusters": clusters.labels("the cluster")}
