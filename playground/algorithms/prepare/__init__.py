"""The stages of `playground.data.stages`, as entries to watch."""
