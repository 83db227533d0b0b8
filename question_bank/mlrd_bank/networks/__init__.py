"""Questions on the structure of networks: clustering, betweenness, connectivity and communities."""
