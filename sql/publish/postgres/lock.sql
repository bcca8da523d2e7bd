-- Changing a table's columns is not hidden from older snapshots, so let every reader finish first.
LOCK TABLE {% for table in tables %}{{ table }}{% if not loop.last %}, {% endif %}{% endfor %} IN ACCESS EXCLUSIVE MODE;
