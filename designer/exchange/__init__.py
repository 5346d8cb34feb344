"""Import and export: ONNX, Playground links, code and figures."""
