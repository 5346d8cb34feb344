"""Features in the window: their ticks, their pop-up panel and their commands."""
