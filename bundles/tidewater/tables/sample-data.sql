-- A few invented rows for SQLite: enough to run each computation of this bundle.

CREATE TABLE riders (
  rider_id INTEGER PRIMARY KEY,
  plan TEXT NOT NULL,
  joined_on TEXT NOT NULL,
  is_staff INTEGER NOT NULL
);
INSERT INTO riders VALUES
  (101, 'annual', '2026-03-02', 0),
  (102, 'casual', '2026-07-19', 0),
  (103, 'monthly', '2026-08-01', 0),
  (104, 'casual', '2026-08-11', 0),
  (105, 'annual', '2026-01-05', 1);

CREATE TABLE stations (
  station_id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  zone TEXT NOT NULL,
  docks INTEGER NOT NULL,
  opened_on TEXT NOT NULL,
  closed_on TEXT
);
INSERT INTO stations VALUES
  (1, 'Ferry Terminal', 'harbour', 24, '2026-01-05', NULL),
  (2, 'Market Square', 'old-town', 16, '2026-01-05', NULL),
  (3, 'Observatory', 'hills', 10, '2026-04-13', NULL);

CREATE TABLE trips (
  trip_id INTEGER PRIMARY KEY,
  rider_id INTEGER NOT NULL REFERENCES riders,
  bike_id INTEGER NOT NULL,
  start_station_id INTEGER NOT NULL REFERENCES stations,
  end_station_id INTEGER REFERENCES stations,
  started_at TEXT NOT NULL,
  ended_at TEXT,
  duration_s INTEGER
);
INSERT INTO trips VALUES
  (1, 102, 11, 1, 2, '2026-07-19T10:00:00Z', '2026-07-19T10:40:00Z', 2400),
  (2, 101, 12, 2, 1, '2026-08-05T07:30:00Z', '2026-08-05T08:25:00Z', 3300),
  (3, 102, 11, 2, 3, '2026-08-08T14:00:00Z', '2026-08-08T15:10:00Z', 4200),
  (4, 104, 13, 1, 1, '2026-08-11T09:00:00Z', '2026-08-11T09:01:00Z', 60),
  (5, 103, 13, 1, 3, '2026-08-15T16:00:00Z', '2026-08-15T17:05:00Z', 3900),
  (6, 105, 11, 3, 2, '2026-08-20T06:15:00Z', '2026-08-20T06:30:00Z', 900),
  (7, 102, 12, 1, 2, '2026-08-22T11:00:00Z', '2026-08-22T11:40:00Z', 2400);

CREATE TABLE payments (
  payment_id INTEGER PRIMARY KEY,
  rider_id INTEGER NOT NULL REFERENCES riders,
  trip_id INTEGER REFERENCES trips,
  kind TEXT NOT NULL,
  amount_cents INTEGER NOT NULL,
  tax_cents INTEGER NOT NULL,
  settled_at TEXT NOT NULL
);
INSERT INTO payments VALUES
  (1, 102, 1, 'fare', 648, 48, '2026-07-20T02:00:00Z'),
  (2, 103, NULL, 'membership', 1620, 120, '2026-08-02T02:00:00Z'),
  (3, 101, 2, 'fare', 162, 12, '2026-08-06T02:00:00Z'),
  (4, 102, 3, 'fare', 1134, 84, '2026-08-09T02:00:00Z'),
  (5, 103, 5, 'fare', 351, 26, '2026-08-16T02:00:00Z'),
  (6, 102, 7, 'fare', 648, 48, '2026-08-23T02:00:00Z'),
  (7, 102, 7, 'refund', -648, -48, '2026-08-25T02:00:00Z');

CREATE TABLE dock_snapshots (
  station_id INTEGER NOT NULL REFERENCES stations,
  taken_at TEXT NOT NULL,
  bikes_ready INTEGER NOT NULL,
  docks_free INTEGER NOT NULL
);
INSERT INTO dock_snapshots VALUES
  (1, '2026-08-15T08:00:00Z', 14, 10),
  (1, '2026-08-15T13:00:00Z', 24, 0),
  (1, '2026-08-15T18:00:00Z', 19, 5),
  (2, '2026-08-15T08:00:00Z', 7, 9),
  (2, '2026-08-15T13:00:00Z', 9, 7),
  (2, '2026-08-15T23:00:00Z', 0, 16),
  (3, '2026-08-15T08:00:00Z', 0, 10),
  (3, '2026-08-15T18:00:00Z', 1, 9);
