"""The parts that learners from nearest neighbours share."""
