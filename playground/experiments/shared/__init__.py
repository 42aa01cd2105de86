"""Training and scoring a learner on splits of the rows."""
