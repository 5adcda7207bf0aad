"""Put the plugin into a ParaView for one user, check it there, and take it out again."""
