"""What each input does to the outputs: its importance, its profile, and whether it makes a good axis."""
