"""One module a command. Each defines `register(app)` and leaves heavy imports to the command body."""
