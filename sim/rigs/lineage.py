"""What is above and below a bone of a skeleton."""

from .skeleton import NO_BONE, Skeleton


def branch(skeleton: Skeleton, root: int) -> list[int]:
    """A bone and all that descend from it, in order."""
    bones = {root}
    for bone in range(root + 1, len(skeleton.parents)):
        if skeleton.parents[bone] in bones:
            bones.add(bone)
    return sorted(bones)


def path_to(skeleton: Skeleton, bone: int) -> list[int]:
    """From the pelvis to a bone, with both."""
    return [] if bone == NO_BONE else [*path_to(skeleton, skeleton.parents[bone]), bone]
