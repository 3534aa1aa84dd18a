import numpy as np
import pytest

import sonorant


def test_a_batch_holds_the_stored_rows_with_their_labels_and_text(store, arrays):
    batches = sonorant.Batches(
        store.path, batch_size=23, labels=np.array(["myKind"]), transcripts=np.True_, endless=False
    )
    [batch] = batches
    assert np.array_equal(
        batch["features"][batch["mask"]], np.concatenate([arrays[id] for id in batch["ids"]])
    )
    for row, id in enumerate(batch["ids"]):
        assert np.array_equal(batch["features"][row, : batch["lengths"][row]], arrays[id])
        assert batches.labels["myKind"][batch["myKind"][row]] == store.row(id)["myKind"]
        codes = batch["text"][row, : batch["text_lengths"][row]]
        assert (
            "".join(batches.labels["text"][code] for code in codes)
            == batch["texts"][row]
            == store.row(id)["text"]
        )


def test_nested_settings_and_relative_paths_outlast_a_change_of_folder(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.txt").write_text("u17\nu18\n")
    masks = {"time_masks": np.int64(20), "time_share": 1, "fill": "zero"}
    batches = sonorant.Batches(store.path, subset="two.txt", batch_size=2, crop=20, spec_augment=masks)
    monkeypatch.chdir("/")
    [batch] = batches
    assert sorted(batch["ids"]) == ["u17", "u18"]
    assert (batch["features"] == 0).mean() > 0.5


def test_realignment_changes_the_paths_of_the_next_pass(store, arrays, tmp_path):
    sonorant.run("pairs", store.path, out=tmp_path / "pairs", threads=1)
    pairs = sonorant.Batches(tmp_path / "pairs", batch_size=200, different=0, right=1)
    before = pairs.state_dict()

    def by_position(frames):
        assert frames.shape[1] == 8
        return np.arange(len(frames), dtype=np.float32)[:, None]

    assert pairs.realign(by_position, distance="euclidean", threads=1)["realignments"] == 1
    [batch] = pairs
    assert pairs.state_dict()["fingerprint"] == batch["info"]["state"]["fingerprint"] != before["fingerprint"]
    assert batch["same_word"].all()
    # On positions, each frame meets the one of its own number, until the shorter token ends.
    ends = np.cumsum(batch["lengths"])
    for ids, start, end in zip(batch["ids"], ends - batch["lengths"], ends, strict=True):
        first = arrays[ids.split("\t")[0]]
        assert np.array_equal(
            batch["x1"][start:end, :4], first[np.minimum(np.arange(end - start), len(first) - 1)]
        )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"batchsize": 2}, "Did you mean --batch-size"),
        ({"batch_size": 2, "drop_last": True}, 'pass last="drop"'),
        ({"batch_size": 2, "labels": "song"}, '^There is no column "song"'),
        ({"batch_size": 2, "spec_augment": {"masks": 1}}, "specAugment.*masks"),
    ],
)
def test_a_failure_carries_the_commands_message(store, settings, message):
    with pytest.raises(sonorant.SonorantError, match=message):
        sonorant.Batches(store.path, **settings)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("no-such-program", "cannot be run.*SONORANT_COMMAND"),
        ("sh -c 'echo Out of memory >&2; kill -9 $$'", "killed by signal 9.\nOut of memory"),
        ("echo > sonorant@0.1.0 start", "something other than batches"),
        ("true", "ended before its last batch"),
    ],
)
def test_a_command_that_is_not_ours_is_explained(store, monkeypatch, command, message):
    monkeypatch.setenv("SONORANT_COMMAND", command)
    with pytest.raises(sonorant.SonorantError, match=message):
        sonorant.Batches(store.path, batch_size=2)
