"""The steps between a file's bytes and a data set: records, the header, the builder and its cells."""
