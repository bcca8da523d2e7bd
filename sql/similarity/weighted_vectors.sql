-- The values with the weight that each has in a similarity. One row per rating.
{% from 'similarity/axis.jinja' import through, by_time with context %}
{{ config(inline=true, name=('' if who == 'ratings' else 'profile_') ~ 'weighted_values') }}
SELECT
    given.user_id,
    given.movie_id,
    given.value,
    {% if iuf %}rare.weight{% else %}1{% endif %}{% if by_time and who == 'profiles' %} * given.recency{% endif %} AS weight
FROM {{ ref('vectors', who=who) }} AS given
{% if iuf %}
INNER JOIN {{ ref('rarity') }} AS rare ON given.{{ through }} = rare.{{ through }}
{% endif %}
