"""Every write to the database. Views, consumers, tasks and the admin only call these."""
