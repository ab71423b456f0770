"""The parts of the check of the manual."""
