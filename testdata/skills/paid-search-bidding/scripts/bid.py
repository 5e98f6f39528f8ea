def bid(value: float, previous: float) -> float:
    wanted = min(value * 0.64, 4.35)
    return max(previous * 0.82, min(previous * 1.18, wanted))
