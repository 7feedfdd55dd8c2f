select id as sale_id, customer_id, product, quantity, state, cast(sold_at as date) as sold_on
from {{ source('till', 'sales') }}
