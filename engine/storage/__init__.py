"""Values, arrays and models to and from files, with every value checked as it is read."""
