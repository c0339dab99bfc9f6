"""The parts that every tab shares."""
