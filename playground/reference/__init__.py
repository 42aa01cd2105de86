"""What a student looks up: the glossary, and a search of entries, terms and lessons."""
