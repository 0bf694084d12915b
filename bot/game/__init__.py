"""One function for each thing that can be done, and who may do it. Each runs in one transaction."""
