"""Operations on single numbers, as NumPy 2 has them."""
