"""Re-alignment. `pairs` says where saved pairs and their tokens are, by the flags of `sonorant pairs`."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ._client import Client
from ._command import SonorantError, run_in
from ._safetensors import Array
from ._write import NamedArrays, temporary_npz


def paired_tokens(client: Client, pairs: Mapping[str, Any] | None) -> Iterator[tuple[str, Array]]:
    if pairs is None:
        raise SonorantError("These are not batches of word pairs. Give Batches what `sonorant pairs` saved.")
    batches = client.replies(pairedTokens=True, stream={"firstEpoch": 0, "firstStep": 0, "stride": 1})
    return (
        (id, frames[:length])
        for batch in batches
        for id, frames, length in zip(batch["ids"], batch["features"], batch["lengths"], strict=True)
    )


def realign_pairs(
    folder: str, pairs: Mapping[str, Any], embeddings: NamedArrays, flags: Mapping[str, object]
) -> dict[str, Any]:
    own = {re.sub("[A-Z]", r"_\g<0>", name).lower(): value for name, value in pairs.items() if value}
    store = own.pop("store")
    with temporary_npz(os.path.join(folder, own["out"]), embeddings) as archive:
        return run_in(folder, "pairs", [store], {**flags, **own, "embeddings": archive})
