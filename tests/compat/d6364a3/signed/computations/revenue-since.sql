SELECT sum(total) AS revenue FROM orders WHERE day >= @first_day
