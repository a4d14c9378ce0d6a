"""The session, passes over partitions, and the distributed Dataset and Corpus."""
