-- The pairs that are alike enough to be neighbours. One row per pair.
-- `weight` counts in predictions; `closeness` chooses the neighbours and counts in their vote.
{% from 'similarity/axis.jinja' import subject with context %}
{% from 'shared/scale.jinja' import power with context %}
{{ config(symmetric=axis == 'movie' or not (bound('profiles') or half_life or max_raters)) }}
{% set weight %}similarity{% if amplification %} * {{ power('abs(similarity)', amplification) }}{% endif %}{% endset %}
SELECT
    {{ subject }},
    neighbour_id,
    similarity,
    overlap,
    {{ weight }} AS weight,
    {{ weight }}{% if overlap_power %} * {{ power('shared_share', overlap_power) }}{% endif %} AS closeness
FROM {{ ref('similarity/similarity') }}
WHERE
    {{ ('similarity' if negative == 'drop' else 'abs(similarity)') | sql }} > {{ min_similarity }}
    {% if min_overlap > 1 %}
    AND overlap >= {{ min_overlap }}
    {% endif %}
