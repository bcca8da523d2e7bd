-- Record the scale and the kind of feedback.
UPDATE recsys_internal.settings
SET
    scale_low = {{ low }},
    scale_high = {{ high }},
    scale_stated = {{ stated }},
    feedback = {{ feedback }},
    loaded_at = make_timestamp(epoch_us(now()))
