-- The lists, with a predicted rating (`baseline`'s where the model has none), a source and a reason.
-- One row per (user_id, rank).
{% from 'serve/pool.jinja' import chain with context %}
{% from 'shared/scale.jinja' import clipped, liking with context %}
{% set names_movies = step('scores').has('because_id') %}
SELECT
    listed.user_id,
    listed.rank,
    listed.movie_id,
    listed.score,
    {% if implicit %}
    NULL::DOUBLE AS predicted_rating,
    {% else %}
    round({{ clipped('coalesce(listed.predicted_rating, listed.baseline)') }}, 9) AS predicted_rating,
    {% endif %}
    CASE listed.tier
        {% for link in chain %}
        WHEN {{ loop.index }} THEN {{ link.name }}
        {% endfor %}
    END AS source,
    CASE
        {% if names_movies %}
        WHEN listed.because_id IS NOT NULL
            THEN concat(
                {% if implicit %}
                'because of ',
                {% else %}
                CASE WHEN round({{ liking('cause.rating') }}, 9) > 0.6 THEN 'because you liked ' ELSE 'because you watched ' END,
                {% endif %}
                coalesce(cause_movie.title, listed.because_id::VARCHAR)
            )
        {% endif %}
        {% for link in chain %}
        WHEN listed.tier = {{ loop.index }}
            THEN replace({{ step('scores', model=link).config.reason | default('fits your ratings') }}, '{}', coalesce(listed.support, 0)::VARCHAR)
        {% endfor %}
    END AS reason
FROM {{ ref('ranked') if implicit else ref('baseline/estimates', of=ref('ranked'), who='profiles') }} AS listed
{% if names_movies %}
LEFT JOIN {{ ref('profiles') }} AS cause ON listed.user_id = cause.user_id AND listed.because_id = cause.movie_id
LEFT JOIN {{ source('movies') }} AS cause_movie ON listed.because_id = cause_movie.movie_id
{% endif %}
