"""What the panels are built from: small widgets, icons and named commands."""
