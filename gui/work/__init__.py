"""The document with its undo history, the worker threads, and the playheads that use them."""
