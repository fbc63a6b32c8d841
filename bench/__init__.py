"""Times Sakia beside its peers, on the same input and the same servers."""
