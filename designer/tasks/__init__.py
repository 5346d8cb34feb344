"""Work that is done in threads, so that the window never waits."""
