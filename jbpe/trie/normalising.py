"""Typographic characters replaced by the ASCII ones that people type. This loses information."""

REPLACEMENTS = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b", "'"),  # single quotation marks
    **dict.fromkeys("\u201c\u201d\u201e\u201f", '"'),  # double quotation marks
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),  # hyphens, dashes, minus
    "\u2026": "...",
}


def normalise(text: str) -> str:
    """`text` with straight quotes, plain hyphens, and three dots for an ellipsis.

    >>> print(normalise("“It’s 9–5…”"))
    "It's 9-5..."
    """
    for typographic, typed in REPLACEMENTS.items():
        text = text.replace(typographic, typed)
    return text
