"""Markdown as the HTML that Canvas keeps."""

from collections.abc import Sequence
from html import escape
from typing import Any
from urllib.parse import quote

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from questions._content import rendering
from questions._content.maths import delimiters
from questions._content.records import ImageRecord
from questions.formats._xml_writing import file_name

_OPTIONS: Any = {"breaks": True, "xhtmlOut": False, "langPrefix": "language-", "highlight": None}


class Texts(RendererHTML):
    """Each method draws the tokens of its name."""

    def __init__(self, images: dict[str, ImageRecord]) -> None:
        super().__init__()
        self._images = images
        # The pictures that have been shown, by their paths in the package.
        self.files: dict[str, bytes] = {}

    def html(self, markdown: str) -> str:
        return self.render(rendering.parse(markdown), OptionsDict(_OPTIONS), {}).strip()

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        source = str(tokens[idx].attrs["src"])
        if image := self._images.get(source.removeprefix("image:")):
            source = f"images/{file_name(source.removeprefix('image:'), image)}"
            self.files[source] = image.content
        description = "".join(word.content for word in tokens[idx].children or ())
        return f'<img src="{escape(source)}" alt="{escape(description)}">'

    def maths_inline(self, tokens: Sequence[Token], idx: int, *context: object) -> str:
        """As Canvas's equation editor writes one, whose address is quoted twice."""
        tex = tokens[idx].content.strip()
        if tokens[idx].markup in delimiters.DISPLAYED:
            tex = rf"\displaystyle {tex}"
        path = quote(quote(tex, safe="", errors="replace"), safe="")
        return (
            f'<img class="equation_image" src="/equation_images/{path}" title="{escape(tex)}" '
            f'alt="LaTeX: {escape(tex)}" data-equation-content="{escape(tex)}">'
        )

    def maths_block(self, tokens: Sequence[Token], idx: int, *context: object) -> str:
        return f"<p>{self.maths_inline(tokens, idx)}</p>\n"

    # Canvas removes <s>.
    def s_open(self, *token: object) -> str:
        return "<del>"

    def s_close(self, *token: object) -> str:
        return "</del>"
