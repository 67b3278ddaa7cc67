"""Reads the trace of 200 steps that TestOtherReadersSeeOneTable writes, with pandas and with DuckDB."""

import sys

import duckdb
import pandas
import pyarrow.parquet

path = sys.argv[1]
footer = pyarrow.parquet.read_metadata(path)
assert footer.num_row_groups > 15, footer
assert footer.metadata[b"skybeam.format"] == b"3", footer.metadata

for table in pandas.read_parquet(path), duckdb.read_parquet(path).df():
    samples = table[table.record == "sample"]
    assert len(table) == 200 * 38, len(table)
    assert list(table.columns[:3]) == ["record", "time_s", "duration_s"]
    assert list(samples.time_ps) == [step * 1_000_000_001 for step in range(200)]
    assert samples.delivered_bits.sum() == 200 * 1000
    assert set(samples.drone) == {"zoë"}
    assert set(samples.route) == {"bs", "bs>ris"}
    assert table[table.record == "surface_leg"].drone.isna().all()
    assert table[table.record == "probe"].reading_db.isna().sum() == 200
    assert set(table[table.record == "leg"].y_m) == {-2}

# A filter makes both skip row groups by their statistics.
late = "record = 'outage' and cause = 'no_path' and time_s >= 0.15"
assert duckdb.read_parquet(path).filter(late).count("*").fetchone() == (50,)
assert len(pandas.read_parquet(path, filters=[("record", "==", "outage"), ("time_s", ">=", 0.15)])) == 50
