-- A neighbourhood's lending library of tools. It is fictional.
-- `okf produce sql` makes bundles/toolshed from the database that this script creates.

CREATE TABLE members ( -- One row for each household that may borrow.
  id INTEGER PRIMARY KEY,
  card_number TEXT NOT NULL UNIQUE, -- Printed on the membership card.
  district TEXT,
  joined_on DATE NOT NULL,
  left_on DATE -- Empty while the household is a member.
);

CREATE TABLE categories ( -- The shelves of the catalogue, which may be nested.
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  parent_id INTEGER REFERENCES categories (id),
  loan_days INTEGER NOT NULL, -- How long a tool of this kind may be kept.
  UNIQUE (parent_id, name)
);

CREATE TABLE tools ( -- One row for each physical tool, so two like drills have two rows.
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  category_id INTEGER NOT NULL REFERENCES categories (id),
  deposit_cents INTEGER NOT NULL, -- Held during a loan, in euro cents.
  retired_on DATE -- When it was sold or scrapped.
);

CREATE TABLE loans ( -- One row for each time that a tool left the shed.
  id INTEGER PRIMARY KEY,
  tool_id INTEGER NOT NULL REFERENCES tools (id),
  member_id INTEGER NOT NULL REFERENCES members (id),
  lent_on DATE NOT NULL,
  due_on DATE NOT NULL, -- A renewal moves this date, and adds no row.
  returned_on DATE -- Empty while the tool is out.
);

CREATE TABLE repairs (
  tool_id INTEGER NOT NULL REFERENCES tools (id),
  reported_on DATE NOT NULL,
  loan_id INTEGER REFERENCES loans (id), -- The loan after which the fault was found, if any.
  cost_cents INTEGER,
  PRIMARY KEY (tool_id, reported_on)
);

CREATE VIEW overdue_loans AS -- Tools that are out past their due date.
SELECT loans.id AS loan_id, tools.name AS tool, members.card_number, loans.due_on
FROM loans
JOIN tools ON tools.id = loans.tool_id
JOIN members ON members.id = loans.member_id
WHERE loans.returned_on IS NULL AND loans.due_on < date('now');
