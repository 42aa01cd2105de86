"""The glossary and the sheet of keys."""
