select sold_on, sum(quantity * price) as takings
from {{ ref('stg_sales') }}
join {{ ref('products') }} using (product)
group by sold_on
