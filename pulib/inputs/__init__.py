"""Any table as ids and texts: Parquet, the catalog, other files, and token stores."""
