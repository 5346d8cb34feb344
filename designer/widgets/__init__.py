"""Small parts that know nothing of the document: fields, sliders, tabs and the theme."""
