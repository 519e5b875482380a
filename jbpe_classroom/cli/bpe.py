"""`jbpe train`, `jbpe encode` and `jbpe decode`."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jbpe._support.wording import prefixed
from jbpe_classroom.cli import streams
from jbpe_classroom.cli.streams import STANDARD, Corpus, Encoding, IdsInput, Output, TextInput

if TYPE_CHECKING:
    from jbpe.model import Model

PANEL = "Byte-level BPE"
BLOCK_CHARACTERS = 2**21
"""How much of a text is in memory at a time."""
SMALL_FILE = 2**24
"""Up to this many bytes, a file may have so few distinct words that JAX is not worth starting."""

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

    from jbpe import BPETokenizer
    from jbpe.fast.corpus import check_unsplit
    from jbpe.fast.cuts import Cuts
    from jbpe.model import Model

    blank = Model(pattern=pattern, special_tokens=tuple(special or ()))
    cuts = Cuts(blank.pipeline(blank.special_tokens)[:-1])

    def documents() -> Generator[str, None, None]:
        """No pair crosses a safe place, so each block of a file can pass for a document."""
        check = check_unsplit if pattern is None else None
        with streams.reading("Reading", corpus) as bar:
            for name in corpus:
                text = streams.read_text(name, encoding, bar)
                yield from cuts.blocks(text, BLOCK_CHARACTERS, check)

    tokenizer = BPETokenizer(pattern=pattern, special_tokens=blank.special_tokens)
    with closing(documents()) as blocks:
        tokenizer.train(blocks, merges, verbose=True)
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
    """Turn text into ids: decimal with spaces between them, or an array if OUTPUT ends in .npy.

    Example: `jbpe encode letter.txt openai-community/gpt2 letter.ids`
    """
    from jbpe.fast.encoder import Encoder
    from jbpe.formats import id_files

    streams.check_output(output, [source, model, f"{model}.npz"])
    loaded = load_model(model)
    allowed = frozenset(loaded.special_tokens if allow_special else ())
    with streams.reading("Encoding", [source], output) as bar, streams.open_output(output) as file:
        text = streams.read_text(source, encoding, bar, exact=True)
        is_small = source == STANDARD or Path(source).stat().st_size <= SMALL_FILE
        blocks = Encoder(loaded, short_lived=is_small).stream(text, allowed, BLOCK_CHARACTERS)
        if output.lower().endswith(".npy"):
            id_files.write_npy(blocks, file, loaded.vocab_size)
        else:
            id_files.write_decimal(blocks, file)


@app.command(rich_help_panel=PANEL)
def decode(source: IdsInput, model: ModelName, output: Output = STANDARD) -> None:
    """Turn ids back into text. A UTF-8 file comes back byte for byte.

    Example: `jbpe decode letter.ids openai-community/gpt2 letter-again.txt`
    """
    from jbpe.fast.decoder import Decoder
    from jbpe.formats.id_files import read_ids

    streams.check_output(output, [source, model, f"{model}.npz"])
    decoder = Decoder(load_model(model))
    with streams.reading("Decoding", [source], output) as bar, prefixed(streams.shown(source)):
        blocks = read_ids(streams.read_blocks(source, bar))
        streams.write_output(output, map(decoder.decode, blocks))


def load_model(name: str) -> "Model":
    """The model that a MODEL argument names. Files come before names on the hub."""
    from jbpe.formats.model_file import read_model
    from jbpe.pretrained import read_pretrained

    path = Path(name)
    saved = path.is_file() or path.suffix == ".npz" or Path(f"{name}.npz").is_file()
    return read_model(name) if saved and path.suffix != ".json" else read_pretrained(name)
