"""Find the sentences that play a role, such as stating the problem."""
