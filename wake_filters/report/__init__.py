"""The paper's figures and the wake metrics for a user's data, as one HTML page."""
