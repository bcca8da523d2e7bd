-- Run a block. The driver takes one statement at a time.
DO {{ body }}
