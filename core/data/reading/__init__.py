"""The steps between a file's bytes and a data set: records, the header, the grid and its cells."""
