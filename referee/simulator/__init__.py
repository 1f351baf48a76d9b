"""Computer players at a painted table.

`director.write_script` turns a `Scenario` into a `Script` of plain values, and `filming` turns that into pictures.
"""
