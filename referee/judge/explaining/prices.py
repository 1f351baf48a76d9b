"""What each step in an account of the round costs: about the negative natural log of how often it happens.

`python -m benchmarks.prices` measures what a hand's visit says on rendered rounds, and `benchmarks.fitting` proposes
prices jointly. Those of habits are estimates, since no real family has been recorded. A fit learns the simulator's
own faults too, so after changing a price, run the tests and `python -m benchmarks.games`, and score real films.
"""

# What a hand does with cards. A price is for one particular card, so a card that fits is far cheaper than any other.
FITTING_PLAY = 0.7
FREE_PLAY = 2.5  # any card, into an empty slot
WRONG_PLAY = 6.3
FITTING_MOVE, SLIDE, SLID_UNDER, WRONG_MOVE = 0.8, 4.0, 1.0, 7.2
ALLOWED_TUCK, FITTING_TUCK, OTHER_TUCK = 2.0, 3.1, 11.0
UNREADABLE_PLAY = 4.0
LIFT, IN_THE_AIR_A_SECOND, MOST_IN_THE_AIR, PLAY_WHILE_IN_THE_AIR = 1.5, 0.3, 3.0, 1.5
FLAGGED_TAKEN_BACK, FOUL_TAKEN_BACK, OWN_TAKEN_BACK, OLDER_TAKEN_BACK = 0.3, 1.8, 2.3, 10.0
SWAPPED_IN_ONE_STOP = 6.0  # added where the hand that took a card back must also have laid another
LATE_DEALT_KING = 0.5
TAKEN_AS_IT_LIES = 14.0

# A card that was laid and then covered unseen, by what the camera knows of the pile meanwhile.
HIDDEN_BUT_GLIMPSED, HIDDEN_WHILE_BLIND = 0.0, 0.7
HIDDEN_IN_ANOTHER_STOP, HIDDEN_IN_LONG_STAY, HIDDEN_IN_A_GAP = 0.1, 2.0, 3.2
SHORT_STAY, COVERED_SOON, PILE_BRIEFLY_HIDDEN = 5.0, 1.4, 4.0  # added, as far as each leaves no time for the card
HIDDEN_IN_A_HANDFUL = 0.1  # the top card was held there for long enough to lay others, and then moved into place
HIDDEN_LIKE_THE_LAST = 0.6  # at most, where the card beneath it went unseen too
HIDDEN_IN_A_FAN = 2.6  # added where the corners of covered cards usually show
HIDDEN_UNDER_FIRST_CARD = 5.9  # added where the card on top has lain there since the hand arrived

# The hand that did it, by how it stayed at the pile and what it seemed to bring.
LAYING_HAND = {
    "usual": {"card": 0.0, "half": 1.2, "faint": 3.1, "empty": 5.5, "unknown": 3.8},
    "brief": {"card": 1.6, "half": 2.8, "faint": 4.4, "empty": 6.0, "unknown": 5.5},
    "long": {"card": 2.6, "half": 3.6, "faint": 4.7, "empty": 6.5, "unknown": 4.5},
    "passing": {"unknown": 6.6},
}
BRIEF_STOP, RESTING_HAND, PASSING_HAND, NO_HAND, NO_HAND_WHILE_BLIND = 1.0, 2.6, 2.2, 3.4, 0.0
ONLY_LIKELY_HAND = 7.2  # added to NO_HAND, where one was seen to come with a card and stop there
CAME_AFTER_THE_CARD, LAY_THERE_ALREADY = 1.9, 5.2
OUT_OF_ITS_TURN, OUT_OF_ITS_TURN_A_SECOND = 2.2, 3.4
EMPTY_HAND = 1.7  # added where a hand that seemed to bring nothing must have brought cards
UNDISTURBED_PILE = 7.0  # cards left or reached another pile, though it has been in view and unchanged

# What the camera shows and the account does not explain.
SURE_TOP, TOP_SEEN_ONCE, TOP_UNDER_AN_ARM = 14.5, 8.0, 6.0
HAND_UNEXPLAINED = 2.5
NEW_CORNER, OLD_CORNER, CORNER_OF_ANOTHER_PILE, CORNER_OF_A_HANDLED_PILE = 10.5, 4.8, 2.3, 3.7
BESIDE_AN_UNTOUCHED_PILE = 1.5  # the old top card still shows whole, so these may be somebody's hand of cards
HELD_AND_FITS, HELD_AND_FITS_NOTHING = 0.3, 1.2
TOP_NOT_SHOWN, PILE_NOT_SHOWN, WRONG_CARD_ON_TOP, TUCKED_CARD_NOT_SHOWN = 3.0, 6.0, 6.0, 3.0
TOP_PARTLY_COVERED, TOP_GONE, TUCKED_CARD_GONE = 1.5, 11.0, 6.0
ALIKE_AND_UNTOUCHED = 4.0  # read as a card of the same rank or suit, with no hand there: glare does this
MISREAD_WHEN_LAID = 12.0

# Turns.
PASS, TURN_OVER, SILENT_PASS, PAID_PASS = 0.5, 0.5, 0.6, 0.9
SLOT_LEFT_EMPTY, FULL_HAND_KEPT = 2.2, 0.8  # at a turn's end. The more cards in a hand, the likelier that one fits
UNSEEN_DRAW, DRAW_UNDER_AN_ARM, DRAW_WHILE_BLIND, DRAW_OUT_OF_VIEW = 3.8, 1.7, 2.3, 0.3
DRAW_BEFORE_STOCK_IS_FOUND = 1.5
FIRST_THING_UNSEEN = 2.0  # added for a draw that opens the round, when no other arm is about to hide it
HURRIED_A_SECOND = 2.9  # that unseen turns lack, between the two hands that were seen
FORGOT_DRAW, FORGOT_DRAW_AGAIN, OTHER_STARTER = 6.0, 1.8, 8.6
SKIPPED = 1.3  # added for a turn in plain view of which nothing at all was seen
LEAST_MENDING = 0.8  # where a later count speaks against how a turn was thought to end
PLAY_BEFORE_DRAW, FIRST_PLAY_BEFORE_DRAW = 5.6, 2.5
DRAWN_KING, LATE_KING, WITHHELD_KING = 2.0, 3.0, 0.7
MISCOUNTED_HAND, MISCOUNTED_STOCK, STOCK_STILL_THERE = 5.0, 3.0, 3.0
NO_PASS_AFTER_ALL = 1.0  # the one that blocked the round
PLAY_AFTER_THE_END, DRAW_AFTER_THE_END, CLEARING_UP = 3.5, 4.5, 1.0

# A hand at the stock, by what it carried: the price as a draw, and as anything else. A draw pays for its arm as well,
# so these favour it a little more than the measured odds do. A lifted stock and a passing hand are priced apart.
BACK_TAKEN = (0.0, 7.2)
TRACE_OF_BACK = (0.1, 5.1)
BACK_UNKNOWN = (0.3, 1.7)
NO_BACK = (1.6, 2.2)
BACKS_BOTH_WAYS = (1.7, 1.8)
MORE_BACKS_TAKEN = (0.1, 3.1)
STOCK_LIFTED, STOCK_LIFTED_OR_FINISHED = (2.5, 1.0), (0.3, 3.1)
SAME_REACH_AGAIN, MEANT_FOR_A_PILE, BACK_MEANT_FOR_A_PILE = 3.0, 0.3, 4.8
BACK_FROM_A_LOST_STOCK = (0.5, 4.0)
PASSING_DRAW, BRIEF_DRAW, SLOW_DRAW = 1.8, 0.8, 2.7  # added to the price as a draw
IDLE_REACH = 2.2  # at least, once there is no stock to straighten
BRIEF_BUT_NO_DRAW, PASSING_BUT_NO_DRAW = 5.4, 3.9  # at most, since the backs are then measured less well

# The hands that are laid down afterwards.
HAND_LAID_IN_PLAY, MOST_HANDS_LAID_IN_PLAY = 2.0, 6.0
CARD_NOT_READ, SPREAD_CARD_NOT_READ, MOST_CARDS_NOT_READ = 1.5, 3.0, 3.0
CARD_TOO_MANY, CARD_READ_TWO_WAYS, MISCOUNTED_AGAIN = 8.5, 4.0, 1.5
NOBODYS_CARD, NOBODYS_CARDS, PLAYED_BUT_SHOWN = 8.5, 11.0, 4.0

# Seats.
FIRST_SEAT, MISPLACED_SEAT = 3.2, 7.1
OTHER_HAND, OTHER_HAND_AGAIN = 2.0, 0.6
STRAY_ARM, STRAY_ARM_AGAIN = 7.0, 1.4
STRAY_HOME, HOME_SHARE = 6.5, 0.5  # where the hand set out from makes this share of an arm's price
FIRST_SLEEVE, OTHER_SLEEVE = 0.8, 5.5
SLEEVE_SHARE, BRIEF_ARM_SHARE = 0.7, 0.6  # how much of its price counts, for a sleeve and for a hasty arm
LAST_PLAYERS_ARM = 1.7  # it comes from the very side from which another has just acted
ANOTHER_DEALER = 4.6

# What people say outranks all of the above.
CONTRADICTS_PEOPLE = 30.0
PLAYED_OUT_OF_TURN, TURN_WAS_WRONG = 6.0, 5.0  # where a person gives a card to another player

# How far the best account must lead every account that differs.
LEAD_TO_CHANGE_THE_LOG = 0.5
LEAD_TO_KEEP_SILENT = 2.0  # with less, the referee asks
LEAD_TO_ACCUSE, LEAD_TO_CROWN = 3.0, 3.0
HOPELESS = 10.0  # an account this far behind is dropped
