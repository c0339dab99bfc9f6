"""A different problem for each student of a class, with its answer key and a question bank for Moodle."""
