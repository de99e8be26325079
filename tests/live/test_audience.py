from blockfall.live.audience import Audience


class Socket:
    def __init__(self, seat):
        self.seat, self.heard = seat, 0

    def deliver(self, text):
        self.heard += 1


def poses_heard(clock, watchers):
    """Of 80 in ten seconds: by the player who moves, their opponent, and a watcher."""
    clock.freeze()
    audience, sockets = Audience(), [Socket(seat) for seat in (0, 1, *[None] * watchers)]
    for socket in sockets:
        audience.add(socket)
    for _ in range(80):
        audience.tell_pose(0, {"type": "pose"})
        clock.advance(125, outage=True)
    return [socket.heard for socket in sockets[:3]]


def test_a_room_of_watchers_gets_every_pose(clock):
    assert poses_heard(clock, 30) == [0, 80, 80]


def test_a_crowd_gets_fewer_and_the_opponent_all(clock):
    assert poses_heard(clock, 250) == [0, 80, 12]
