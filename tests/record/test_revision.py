"""No change of a score or a figure can land without a new scoring revision."""

from tests.record import golden


def test_the_revision_stands_for_these_results():
    moved = golden.moved(golden.recorded(), golden.today())
    advice = (
        "If that is meant, raise REVISION unless it is unreleased, and run: python -m tests.record.golden"
    )
    assert not moved, "\n".join([f"Values that have changed: {len(moved)}.", *moved[:40], advice])


def test_the_rows_of_a_released_revision_stay_as_they_are():
    rows, released = golden.recorded(), golden.released()
    assert int(rows[golden.STAMP]) >= max(map(int, released))
    assert released.get(rows[golden.STAMP]) in (None, golden.fingerprint(rows))
