from hypothesis import given, settings
from hypothesis import strategies as st

from neurodraft.core.training.timeline import Timeline


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(4, 256), st.integers(1, 10**9), st.integers(0, 10**6))
def test_it_stays_bounded_and_keeps_both_ends(capacity, last, spacing):
    timeline = Timeline(capacity)
    timeline.add(0, 0)
    for _ in range(3000):
        if (epoch := timeline.due(spacing)) > last:
            break
        timeline.add(epoch, epoch)
        assert len(timeline.entries) <= capacity
    epochs = list(timeline.entries)
    assert timeline.due(spacing) > last
    assert epochs == sorted(timeline.entries.values())
    assert epochs[:2] == [0, 1]
