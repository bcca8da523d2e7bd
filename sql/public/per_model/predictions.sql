-- The rating that this model predicts, computed live. One row per user and movie that they have not seen.
{% if model.predicts %}
{{ config(guard=['user_id', 'movie_id', 'predicted_rating', 'support', 'source', 'title']) }}
SELECT * FROM {{ ref('serve/titled_predictions', of=ref('serve/predictions')) }}
{% endif %}
