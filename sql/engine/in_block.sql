{{ id }} BETWEEN getvariable('first_id') AND getvariable('last_id')
