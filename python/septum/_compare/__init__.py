"""`septum compare`: reads what two jobs have recorded, and finds where they differ."""
