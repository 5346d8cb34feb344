"""Writing a network as an ONNX model."""
