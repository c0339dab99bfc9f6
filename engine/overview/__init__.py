"""What the Data tab shows: a summary of each column, and how the columns go together."""
