"""What the two networks' outputs mean. Training and reading both follow this."""

from engine.cards import RANKS, Suit

SUITS = "".join(Suit)
# Other countries' court cards and aces. The classifier tells them apart so that a learned deck can give them a meaning.
FOREIGN_RANKS = tuple("BDRVCEHN1")

# The finder gives six channels for every cell of STRIDE by STRIDE pixels. The first is the logit of the cell's "heat",
# which is the probability that an index is centred there. The rest are that index's shift in x and y, the logarithm of
# its length, and the cosine and sine of its angle.
STRIDE = 4
HEAT = 0
FINDER_CHANNELS = 6
FINDER_INDEX_PIXELS = 21.0  # the length of index that it finds best
FINDER_MULTIPLE_PIXELS = 16  # its input's sides are multiples of this

# The classifier gives these columns for every crop.
RANK = slice(0, len(RANKS) + len(FOREIGN_RANKS))
SUIT = slice(RANK.stop, RANK.stop + len(SUITS))
IS_INDEX, LEFT_CORNER = SUIT.stop, SUIT.stop + 1
CORRECTION = slice(LEFT_CORNER + 1, LEFT_CORNER + 5)
CORRECTION_GAIN = 5.0
