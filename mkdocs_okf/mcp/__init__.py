"""The server for agents, on the Model Context Protocol's official SDK."""
