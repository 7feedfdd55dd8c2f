SELECT s.name,
       round(100.0 * avg(d.bikes_ready > 0 AND d.docks_free > 0), 1) AS availability
FROM dock_snapshots AS d
JOIN stations AS s USING (station_id)
WHERE date(d.taken_at) BETWEEN @first_day AND @last_day
  AND time(d.taken_at) >= '06:00:00'
  AND time(d.taken_at) < '22:00:00'
GROUP BY s.station_id
ORDER BY availability, s.name
