"""`jbpe train`, `jbpe encode` and `jbpe decode`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jbpe.cli import streams
from jbpe.cli.streams import STANDARD, Corpus, Encoding, IdsInput, Output, TextInput

if TYPE_CHECKING:
    from jbpe import BPETokenizer

PANEL = "Byte-level BPE"
IDS_AT_ONCE = 1_000_000

app = typer.Typer()

ModelName = Annotated[
    str,
    typer.Argument(
        metavar="MODEL",
        help="An .npz from jbpe train, a pretrained name such as openai-community/gpt2, "
        "a folder with a pretrained tokenizer's files, or a tokenizer.json.",
    ),
]


@app.command(rich_help_panel=PANEL)
def train(
    corpus: Corpus,
    merges: Annotated[int, typer.Option(min=0, metavar="N", help="The most merges to learn.")],
    out: Annotated[
        str, typer.Option(metavar="MODEL", help="The model file to write. It ends in .npz.")
    ],
    pattern: Annotated[
        str | None,
        typer.Option(metavar="P", help="Split before merging: gpt2, gpt4 or a regex."),
    ] = None,
    special: Annotated[
        list[str] | None,
        typer.Option(metavar="TOKEN", help="A special token. Repeat the option for several."),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Learn merges from text files. No merge crosses from one file to the next.

    Example: `jbpe train book.txt --merges 1000 --pattern gpt2 --out book.npz`
    """
    if out == STANDARD or Path(out).is_dir() or out.endswith(("/", "\\")):
        raise ValueError(f"--out needs the name of a file, such as model.npz, not {out!r}")
    out = out.removesuffix(".npz") + ".npz"
    streams.check_output(out, corpus)
    documents = [streams.read_input(name, encoding) for name in corpus]

    from jbpe import BPETokenizer

    tokenizer = BPETokenizer(pattern=pattern, special_tokens=special or ())
    tokenizer.train(documents, merges, verbose=True)
    tokenizer.save(out)
    typer.echo(f"wrote {out}")


@app.command(rich_help_panel=PANEL)
def encode(
    source: TextInput,
    model: ModelName,
    output: Output = STANDARD,
    allow_special: Annotated[
        bool,
        typer.Option("--allow-special", help="Give special tokens in the text their own ids."),
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Turn text into ids, written in decimal with spaces between them.

    Example: `jbpe encode letter.txt openai-community/gpt2 letter.ids`
    """
    import numpy as np

    streams.check_output(output, [source, model, f"{model}.npz"])
    tokenizer = load_model(model)
    text = streams.read_input(source, encoding, exact=True)
    with streams.progress("Encoding"):
        ids = np.asarray(tokenizer.encode(text, "all" if allow_special else ()))
        blocks = np.split(ids, range(IDS_AT_ONCE, len(ids), IDS_AT_ONCE))
        written = b" ".join(" ".join(map(str, block.tolist())).encode() for block in blocks)
    streams.write_output(output, [written, b"\n"])


@app.command(rich_help_panel=PANEL)
def decode(source: IdsInput, model: ModelName, output: Output = STANDARD) -> None:
    """Turn ids back into text. A UTF-8 file comes back byte for byte.

    Example: `jbpe decode letter.ids openai-community/gpt2 letter-again.txt`
    """
    streams.check_output(output, [source, model, f"{model}.npz"])
    tokenizer = load_model(model)
    pieces = streams.pieces(streams.read_ids(source))
    decoded = []
    with streams.blaming(source), streams.progress("Decoding", len(pieces)) as show:
        for piece in pieces:
            decoded.append(tokenizer.decode_bytes(parse_ids(piece)))
            show(len(decoded))
    streams.write_output(output, decoded)


def load_model(name: str) -> "BPETokenizer":
    """The tokenizer that a MODEL argument names. Files come before names on the hub."""
    from jbpe import BPETokenizer

    path = Path(name)
    saved = path.is_file() or path.suffix == ".npz" or Path(f"{name}.npz").is_file()
    if saved and path.suffix != ".json":
        return BPETokenizer.load(name)
    return BPETokenizer.from_pretrained(name)


def parse_ids(text: str) -> list[int]:
    """The numbers in `text`. A list as Python or JSON prints it will do too.

    >>> parse_ids("573 499"), parse_ids("[573, 499]")
    ([573, 499], [573, 499])
    """
    spaced = text.replace(",", " ").replace("[", " ").replace("]", " ")
    if re.search(r"[^0-9\s]|[0-9]{10}", spaced):
        wrong = next(item for item in spaced.split() if not re.fullmatch(r"[0-9]{1,9}", item))
        raise ValueError(f"{wrong[:20]!r} is not an id: expected what `jbpe encode` writes")
    return list(map(int, spaced.split()))
