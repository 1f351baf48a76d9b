"""The table as the page draws it: plain values and sentences, so that the page needs none of the rules."""
