"""From a class declaration to a constructor, accessors, a verifier, a parser and a printer."""
