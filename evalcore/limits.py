"""The largest input that is accepted. Each limit is well above what labs really bring."""

MAX_FILE_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20
MAX_EPISODES = 1_000_000
MAX_NESTING = 64
MAX_TEXT = 1_000_000
MAX_NUMBER = 10**15
