-- Choose the model that `recommendations` serves.
UPDATE recsys_internal.settings SET chosen_model = {{ name }}
