"""Models that go by the nearest points."""
