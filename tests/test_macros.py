import pytest
from django.template import engines
from django.utils.safestring import SafeString


def macros(source):
    return engines["jinja2"].env.from_string(source).module


@pytest.mark.parametrize(
    ("value", "shown"),
    [('<a "&">', "&lt;a &#34;&amp;&#34;&gt;"), (["<"], "[&#39;&lt;&#39;]"), (7, "7")],
)
def test_only_what_is_marked_safe_goes_unescaped(value, shown):
    module = macros(
        "{% macro show(a, b) %}{% autoescape false %}{{ '<i>' ~ '' }}{% endautoescape %}"
        "{{ a }}{{ b }}{% endmacro %}"
    )
    assert module.show(value, SafeString("<b>")) == f"<i>{shown}<b>"


def test_one_page_turning_escaping_off_does_not_garble_another_drawn_meanwhile():
    module = macros(
        "{% macro inner(text) %}<b>{{ text }}</b>{% endmacro %}"
        "{% macro page(text) %}{{ inner(text) }}{{ [text, inner(text)]|join }}{% endmacro %}"
        "{% macro unescaped(meanwhile) %}"
        "{% autoescape false %}{{ meanwhile() }}{% endautoescape %}"
        "{% endmacro %}"
    )
    drawn = []
    module.unescaped(lambda: drawn.append(module.page("<")))
    assert drawn == ["<b>&lt;</b>&lt;<b>&lt;</b>"]


def test_a_macro_takes_defaults_names_and_a_caller():
    module = macros(
        "{% macro tag(a, b='<') %}{{ a }}{{ b }}{% if b is none %}!{% endif %}{% endmacro %}"
        "{% macro around(a) %}{{ a }}{{ caller() }}{% endmacro %}"
        "{% macro page() %}{{ tag(1) }} {{ tag(b=2, a=3) }} {{ tag(4, none) }} "
        "{% call around('&') %}<i>{% endcall %}{% endmacro %}"
    )
    assert module.page() == "1&lt; 32 4None! &amp;<i>"


def test_the_same_words_are_escaped_or_not_by_how_they_are_marked():
    module = macros("{% macro show(text) %}{{ text }}{% endmacro %}")
    texts = [SafeString("<b>"), "<b>", SafeString("<b>"), "<" * 1000]
    assert list(map(module.show, texts)) == ["<b>", "&lt;b&gt;", "<b>", "&lt;" * 1000]
