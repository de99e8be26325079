def clock_time(ms: int, decimals: int = 0) -> str:
    """`m:ss`, with `decimals` digits of the second. Cut off, never rounded up."""
    time = "{}:{:02}".format(*divmod(ms // 1000, 60))
    return f"{time}.{ms % 1000:03}"[: len(time) + 1 + decimals] if decimals else time
