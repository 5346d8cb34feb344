"""New, Open and Save, and the recovery copy."""
