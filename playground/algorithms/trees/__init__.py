"""The parts that tree learners share."""
