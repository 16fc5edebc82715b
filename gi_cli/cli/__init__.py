"""One module a command: parse the options, call, print."""
