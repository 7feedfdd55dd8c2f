select * from {{ ref('daily_takings') }} where takings < 0
