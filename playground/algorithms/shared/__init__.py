"""What the narrators of several families use."""
