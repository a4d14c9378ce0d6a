"""Every setting, declared once: its flag, TOML key, check and help line come from its field."""
