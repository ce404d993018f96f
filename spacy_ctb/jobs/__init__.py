"""Annotating whole corpora: in this process, in several, or on a Dask cluster."""
