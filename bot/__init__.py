"""The program that a streamer runs: chat, art, the stage and the web pages."""
