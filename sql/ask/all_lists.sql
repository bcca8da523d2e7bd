-- The top of every user's list.
SELECT * FROM recommendations WHERE rank <= {{ n }}
