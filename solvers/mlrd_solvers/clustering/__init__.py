"""k-means, and the measures that judge a clustering from inside and against gold classes."""
