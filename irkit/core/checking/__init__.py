"""Checking that a pass keeps what a program does, by running the program before and after."""
