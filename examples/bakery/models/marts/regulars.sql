select customer_id, postcode, count(*) as visits
from {{ ref('stg_customers') }}
join {{ ref('stg_sales') }} using (customer_id)
group by all
