"""Reading an ONNX model as a network, by following what its graph computes."""
