"""Groups of atoms of which no action makes more hold, such as the places where one is.

They depend on no start, so a crowd shares them. If an agent believes at most one of a group, no plan of its own ever
has two. If it believes more, as of the rooms where a lost thing may be, that group alone is of no use to it.
"""

from collections.abc import Sequence

MOST_TRIES = 64  # of groups that hold one atom


def groups_of(
    consumed: Sequence[list[int]], adds: Sequence[list[int]], achievers: Sequence[list[int]]
) -> list[set[int]]:
    """Given the atoms that each action needs and deletes, those that it adds, and the actions that add each atom."""
    companions = [set[int]().union(*(adds[action] for action in some)) for some in achievers]

    def grown(seed: int) -> set[int]:
        """Each action that adds a member must add no other, and use one up."""
        tries = [({seed}, list(achievers[seed]))]
        for _ in range(MOST_TRIES):
            if not tries:
                break
            group, waiting = tries.pop()
            while waiting:
                action = waiting.pop()
                if group.isdisjoint(consumed[action]):
                    fits = [atom for atom in consumed[action] if group.isdisjoint(companions[atom])]
                    if not fits:
                        break
                    tries += [(group | {atom}, waiting + achievers[atom]) for atom in fits[1:]]
                    group.add(fits[0])
                    waiting += achievers[fits[0]]
            else:
                return group
        return set()

    groups, covered = [], set[int]()
    for seed in range(len(achievers)):
        if seed not in covered and len(group := grown(seed)) > 1:
            groups.append(group)
            covered |= group
    return groups
