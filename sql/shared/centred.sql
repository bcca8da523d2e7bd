-- The same rows, each with the value that its rating is measured from.
{{ config(inline=true, name=of.name ~ '_centred') }}
{% if on == 'baseline' %}
SELECT *, baseline AS centre FROM {{ ref('baseline/estimates', of=of, who=who) }}
{% else %}
{% set id = (on ~ '_id') | sql %}
SELECT given.*, totals.avg_rating AS centre
FROM {{ of }} AS given
INNER JOIN {{ ref('user_totals', who=who) if on == 'user' else ref('movie_totals') }} AS totals
    ON given.{{ id }} = totals.{{ id }}
{% endif %}
