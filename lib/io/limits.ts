// docs/formats.md states those that a real file may meet.

/** Of one file, as it is given and again once it is unpacked. */
export const MAX_FILE_BYTES = 20e9;

/** Traces shrink up to some tens of times, and an archive bomb about a thousand times in each layer. */
export const MAX_EXPANSION = 250;

/** So much may be unpacked at any ratio, since one repetitive message can shrink as a bomb does. */
export const FREELY_UNPACKED_BYTES = 250e6;

/** Layers of zip, tar and gzip around a file. An archive can be made to contain itself. */
export const MAX_ARCHIVE_LAYERS = 8;

/** A zip is read from its end, so one inside another archive is held in memory. */
export const MAX_NESTED_ZIP_BYTES = 1e9;

/** A record is parsed as one string, and engines end near 2^29 characters. */
export const MAX_RECORD_CHARACTERS = 200_000_000;

/** Parsed, `{}` takes some thirty times the room of its text. */
export const MAX_RECORD_VALUES = 20_000_000;

/** JSON.stringify and structured cloning recurse, so a deeper record could be read but never stored. */
export const MAX_JSON_DEPTH = 256;
