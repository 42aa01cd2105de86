"""The menus, and the commands that open, save and export."""
