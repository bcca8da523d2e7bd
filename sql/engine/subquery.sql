(
{{ query }}
) AS held
