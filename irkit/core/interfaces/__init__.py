"""The interfaces that the verifier and the generic passes ask for."""
