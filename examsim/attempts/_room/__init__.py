"""The server's side of the exam room: its browsers, files, highlights and late answers."""
