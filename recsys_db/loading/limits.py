"""The sizes past which input is refused. docs/input-files.md states them."""

MAX_BYTES = 8 * 2**30  # of one text file, unpacked
MAX_IN_MEMORY_BYTES = 2**30  # of a workbook, unpacked, or a JSON file: these are parsed whole
MAX_PACKING = 250  # unpacked size / packed size, once the result is over PACKING_FREE_BYTES
PACKING_FREE_BYTES = 64 * 2**20
MAX_ROWS = 250_000_000
MAX_COLUMNS = 20_000
MAX_SHEET_CELLS = 50_000_000
MAX_VISITOR_ROWS = 100_000
