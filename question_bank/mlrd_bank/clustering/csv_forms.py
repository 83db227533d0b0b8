"""Turns the rows of a CSV file into each method's fields."""

from typing import Any

from mlrd_author.solving.method import (
    Rows,
    check,
    check_shape,
    is_numeric,
    numeric_table,
)


def points_table(rows: Rows) -> dict[str, Any]:
    """A row for each point. Rows whose names begin with "centroid" are the start instead."""
    _, names, body = numeric_table(rows)
    start = [row for name, row in zip(names, body, strict=False) if name.lower().startswith("centroid")]
    check(start, "the table", "needs a row for each starting centroid, named centroid 1, centroid 2 and so on")
    points = [(name, row) for name, row in zip(names, body, strict=True) if not name.lower().startswith("centroid")]
    fields = {"points": [row for _, row in points], "initial_centroids": start}
    return fields | ({"names": [name for name, _ in points]} if all(name for name, _ in points) else {})


def labelled_table(rows: Rows) -> dict[str, Any]:
    """A row for each point, ending with its cluster."""
    check(all(len(row) > 1 for row in rows), "the table", "needs each point's features and then its cluster")
    _, names, body = numeric_table([row[:-1] for row in rows])
    return {"points": body, "labels": [row[-1] for row in rows[-len(body) :]], "names": names or None}


def labels_table(rows: Rows) -> dict[str, Any]:
    """Columns headed gold and cluster, or else two columns in that order, with no heading."""
    head = [cell.lower().removesuffix("s") for cell in rows[0]]
    if "gold" in head and "cluster" in head:
        check_shape(rows, "the table")
        return {field: [row[head.index(field.removesuffix("s"))] for row in rows[1:]] for field in ("gold", "clusters")}
    check(all(len(row) == 2 for row in rows), "the table", "needs two columns, or columns headed gold and cluster")
    is_headed = any(not is_numeric(rows[0][j]) and all(is_numeric(row[j]) for row in rows[1:]) for j in (0, 1))
    return {"gold": [row[0] for row in rows[is_headed:]], "clusters": [row[1] for row in rows[is_headed:]]}
