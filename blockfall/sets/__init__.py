"""Sets: first to so many wins. A challenge or an invitation opens one, through its `Terms`.

scores    what a set's results come to, and two players' sets against each other
progress  makes the next game, or ends the set
consumer  the socket of its game pages
"""
