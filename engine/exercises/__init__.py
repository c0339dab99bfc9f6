"""Problems to solve by hand, and the marking of what a student enters."""
