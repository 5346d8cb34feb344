"""Why a network does what it does: worked steps, problems, exact pieces, proofs and constructions."""
