"""Write `names.txt`: made-up first names, each a stem, perhaps a link, and an ending.

As in real first names, the stems are many and the last letters few, so the most common pairs
are a last letter and the newline after it. Run it with `python data/make_names.py`.
"""

import random
import re
from pathlib import Path

COUNT = 4000
SEED = 0

STEMS = """
    ab ad aid al alm am and ar ash aud av bel ben bet bod br bren cal cam car cas cel cl col cor
    dal dam dar del dev dor ed el eld em ev far fab fen fin flor gab gal gem gil gwen had hal haz
    hel id il im is iv jac jam jar jas jem jes jol jor jos jul kal kam kat kav kel ken kim kir
    lar lav len lil liv lor luc lyd mad mal mar mat mel mik mil mir nad nal nat nev nol nor od ol
    om or os pal per pet quil raf ram ren rok rom ros sab sal sam sel ser shar sol sor tal tam
    tav tess thal tob tor ul val ver vic viv wil wyn yar yas yul zad zar zel zor
"""

LINKS = "al am ar ed en er ev id il in is iv ol or"
LINK_CHANCE = 0.25

ENDINGS = {
    10: "a ia ina ana ita ora ika essa",
    8: "an en in on yn ian ion ie ine elle ette ise ene ice",
    3: "o io i y ey ah el iel us is ar er ik eth im",
}
"""Each group of endings, under the weight that its members are drawn with."""

STUTTER = re.compile(r"(..).?\1")
"""A name such as `elela` or `marlar` is hard to say, and is left out."""


def make_names() -> list[str]:
    """`COUNT` distinct names, the same on every run."""
    rng = random.Random(SEED)
    weights = {ending: weight for weight, group in ENDINGS.items() for ending in group.split()}
    names: list[str] = []
    while len(names) < COUNT:
        [stem] = rng.choices(STEMS.split())
        [link] = rng.choices(LINKS.split()) if rng.random() < LINK_CHANCE else [""]
        [ending] = rng.choices(list(weights), list(weights.values()))
        name = stem + link + ending
        if name not in names and not STUTTER.search(name):
            names.append(name)
    return names


if __name__ == "__main__":
    text = "".join(f"{name}\n" for name in make_names())
    Path(__file__).with_name("names.txt").write_text(text, encoding="utf-8", newline="\n")
