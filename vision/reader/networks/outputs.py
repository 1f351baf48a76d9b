"""What the two networks' outputs mean. Training and reading both follow this."""

from engine.cards import RANKS, Suit

SUITS = "".join(Suit)
# Other countries' court cards and aces. The classifier tells them apart so that a learned deck can give them a meaning.
FOREIGN_RANKS = tuple("BDRVCEHN1")

# The finder gives these channels for every cell of STRIDE by STRIDE pixels.
STRIDE = 4
HEAT, SHIFT_X, SHIFT_Y, LOG_LENGTH, COSINE, SINE = range(6)
FINDER_CHANNELS = 6
FINDER_LENGTH = 21.0  # the index length, in pixels, that it knows best
FINDER_MULTIPLE = 16  # its input's sides are multiples of this

# The classifier gives these columns for every crop.
RANK = slice(0, len(RANKS) + len(FOREIGN_RANKS))
SUIT = slice(RANK.stop, RANK.stop + len(SUITS))
IS_INDEX, LEFT_CORNER = SUIT.stop, SUIT.stop + 1
CORRECTION = slice(LEFT_CORNER + 1, LEFT_CORNER + 5)
CORRECTION_GAIN = 5.0
