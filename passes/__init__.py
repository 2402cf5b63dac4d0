"""The passes that come with irkit. Each is loaded when its name is first used."""
