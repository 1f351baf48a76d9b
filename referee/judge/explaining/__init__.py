"""The rival accounts of a round: the evidence, the steps that could explain it, and what each step costs."""
