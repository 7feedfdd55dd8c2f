"""The guarded writer, and the changes that go through it."""
