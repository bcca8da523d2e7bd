-- How alike two users (or two movies) are. One row per pair; NULL where it is undefined, and for oneself.
-- Rounded to 9 decimals, so that the order in which threads add things up cannot decide a threshold.
{% from 'similarity/axis.jinja' import subject, served with context %}
{% from 'shared/scale.jinja' import rounded %}
{% import 'similarity/measures.jinja' as measures %}
{% set squares = ['mine.squares', 'theirs.squares'] if norms == 'all' else ['sum_xx', 'sum_yy'] %}
{% set formula = (measures | attr(measure))(squares[0] | sql, squares[1] | sql) %}
{% set shrunk %}{{ formula }}{% if shrinkage %} * (overlap - 1) / (overlap - 1 + {{ shrinkage }}){% endif %}{% endset %}
{% set uses_norms = measure in ('cosine', 'tanimoto') and norms == 'all' %}
{% set uses_counts = measure == 'jaccard' or overlap_power %}
SELECT
    pairs.{{ subject }},
    pairs.neighbour_id,
    CASE
        WHEN pairs.{{ subject }} <> pairs.neighbour_id
            THEN {{ rounded(shrunk) }}
    END AS similarity,
    {% if uses_counts %}
    {{ measures.jaccard(none, none) }} AS shared_share,
    {% endif %}
    pairs.overlap
FROM {{ ref('pair_stats') }} AS pairs
{% if uses_norms or uses_counts %}
{% set totals = 'norms' if uses_norms else axis ~ '_totals' %}
INNER JOIN {{ ref(totals, who=served) }} AS mine ON pairs.{{ subject }} = mine.{{ subject }}
INNER JOIN {{ ref(totals, who='ratings') }} AS theirs ON pairs.neighbour_id = theirs.{{ subject }}
{% endif %}
