"""Exact measures of unweighted graphs: paths, clustering, betweenness, connectivity and communities."""
