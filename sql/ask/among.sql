{{ id }} IN ({% for value in ids %}{{ value }}{% if not loop.last %}, {% endif %}{% endfor %})
