"""File dialogs, the import preview and the autosave."""
