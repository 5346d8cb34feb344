"""What a network makes of a picture: its answer, the pixels that drove it, and each neuron's terms."""
