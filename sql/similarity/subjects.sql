-- The first side of every pair: the users being served, or the movies whose neighbours are wanted.
{% from 'similarity/axis.jinja' import served, weighted with context %}
{{ config(inline=true) }}
{% if axis == 'movie' %}{{ config(slice='movie_id') }}{% endif %}
SELECT * FROM {{ ref('weighted_vectors' if weighted else 'vectors', who=served) }}
