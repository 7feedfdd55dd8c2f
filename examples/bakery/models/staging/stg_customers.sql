select id as customer_id, postcode, joined_on
from {{ source('till', 'customers') }}
