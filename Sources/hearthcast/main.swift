// The hearthcast command.
