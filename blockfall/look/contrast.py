"""Contrast between colours written as `#rrggbb`, as WCAG 2 defines it."""

BLACK, WHITE = "#000000", "#ffffff"
ENOUGH_FOR_TEXT = 4.5


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def ink_for(background: str) -> str:
    """White if that is enough for text. Wherever it is not, black is."""
    return WHITE if contrast(WHITE, background) >= ENOUGH_FOR_TEXT else BLACK


def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(own + (its - own) * share) for own, its in pairs).hex()


def readable(colour: str, background: str) -> str:
    """`colour`, made just so much darker or lighter as text on `background` needs."""
    ink = ink_for(background)
    shades = (mix(colour, ink, percent / 100) for percent in range(101))
    return next(shade for shade in shades if contrast(shade, background) >= ENOUGH_FOR_TEXT)


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in _channels(colour))
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
