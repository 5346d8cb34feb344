"""Tables of randomly mixed cells are read or refused, and never crash the reader or the choice of columns."""

import random

import numpy as np

from neurodraft.core import BadInput
from neurodraft.core.data.roles import choose
from neurodraft.core.data.summary import describe_column, summarize
from neurodraft.core.data.tables import ReadOptions, open_text

ODD = (
    "|NA|Na|#N/A|0|1|01|2.5|1.200|1,5|1e308|-1e308|1e999|²|٣|12345678901234567890|5 mm|$3|€4|USD 2|Total|"
    "All|yes|Yes|.|nan|inf|unknown|c0|2024-02-29|0001-01-01T00:00+23:00|9999-12-31 23:59|01/02/2024|31.12.99|"
    "Mean|2cm|24-02-28|1/2/24 25:61|5 Jan 2024|2024Q1|2024-13|100000"
)


def test_odd_tables_are_read_or_refused():
    cells = ODD.split("|")
    read = 0
    for seed in range(1500):
        rng = random.Random(seed)
        pools = [rng.sample(cells, rng.randint(1, 3)) for _ in range(rng.randint(1, 4))]
        rows = [[rng.choice(pool) for pool in pools] for _ in range(rng.choice([1, 2, 4, 25]))]
        rows.append(rng.choices(cells, k=len(pools)))
        header = [[f"c{place}" for place in range(len(pools))]] * rng.randint(0, 1)
        options = ReadOptions(
            header=rng.choice([None, None, 0, 1, 2]),
            decimal=rng.choice([None, None, ".", ","]),
            types=rng.choice([{}, {}, {"1": "date"}, {"1": "number"}, {"1": "category"}]),
        )
        try:
            table = open_text("\n".join(map(";".join, header + rows)), options=options)
            assert len(list(table.typed_rows())) == len(table.data) > 0, seed
            assert not any(np.isinf(column.values).any() for column in table.data.columns), seed
            assert all(map(describe_column, table.data.columns)), seed
            summarize(choose(table.data, task=rng.choice([None, "classes", "numbers"])))
        except BadInput:
            continue
        read += 1
    assert read > 300
