"""What a network computes: activations, evaluation, right answers and regions."""
