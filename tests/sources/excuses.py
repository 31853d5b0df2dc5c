"""What the reader of a paper leaves to be said for a link that fails."""


def excuse(row, verdict="refuted"):
    others = (other for other in row.alternatives if verdict in other.verdicts)
    return row.excuse(verdict) or next((other.reason for other in others if other.may_hold()), "")
