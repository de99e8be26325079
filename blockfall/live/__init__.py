"""Sockets, and what one web process keeps in memory. The database can restore all of that.

The ways in are `guarded.GuardedConsumer`, the base of every socket, and `database.query`.

consumer   the game socket
handshake  who is opening a socket: a session, or one of the `tokens`
access     takes away an open socket's right to act
limits     what each socket, member and address may use
hub        the rooms of this process, and the timers that they share
room       one match: judges its messages in order, and follows its log
table      that match's committed state, and the telling of each change
audience   the sockets of one match in this process, and what each is told
peers      what a room tells the same match's rooms in other processes
writer     commits what has gathered from all rooms, one batch at a time
heartbeat  tells the database that the site is up
"""
