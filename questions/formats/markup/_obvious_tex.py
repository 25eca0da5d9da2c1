"""Patterns for the inside of a formula that is TeX beyond doubt, even in plain text."""

# Between dollars that touch a word or a number: "3$\times$4", "10$^{-3}$", "H$_2$O".
GLUED = r"\\[A-Za-z]{2}[^$\n]{0,200}+(?<![\s\\])|[\^_](?:\{[^${}\n]++\}|\w)"
# Between "\[" and "\]", which are also escaped brackets.
DISPLAYED = r"(?=(?:(?!\\[\[\]]).){0,300}?(?:\\[A-Za-z]{2}|[\w)}]\^[\w{]))(?>[^\\]|\\[^\[\]])++"
