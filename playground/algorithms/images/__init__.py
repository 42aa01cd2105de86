"""Networks that learn from small images: tables whose columns are named pixel_ROW_COLUMN."""
