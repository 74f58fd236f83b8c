// docs/formats.md states those that a real file may meet.

/** A run is analysed and shown whole. */
export const MAX_EVENTS = 500_000;

/** A table is read whole. */
export const MAX_LABEL_TABLE_BYTES = 20e6;

/** So is a table of traces, in CSV or Parquet. */
export const MAX_TRACE_TABLE_BYTES = 200e6;

/** Further problems in one file are counted, not listed. */
export const MAX_PROBLEMS_PER_FILE = 100;

/** After so many unreadable records in a row, a file is taken to hold no more traces. */
export const MAX_PROBLEMS_IN_A_ROW = 100_000;
