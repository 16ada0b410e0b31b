"""What a bone's name suggests. It only tips a choice that the skeleton's shape leaves open."""

import functools
import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PATTERNS = {
    "leg": r"leg|thigh|shin|calf|knee|foot|ankle|toe",
    "arm": r"\b(upper|lower|fore)?arm|hand|elbow|wrist|clavicle|shoulder",
    "thigh": r"thigh|femur|up(per)? ?leg|leg upper",
    "shin": r"shin|calf|knee|low(er)? ?leg|leg lower",
    "foot": r"foot|ankle",
    "upper_arm": r"up(per)? ?arm|arm upper|humerus",
    "forearm": r"(fore|low|lower) ?arm|arm lower|elbow",
    "hand": r"(hand|wrist)( [lr]| left| right)?$",
    "girdle": r"shoulder|scapula|clavicle|collar|pelvis",
    "head": r"head|skull",
    "tail": r"tail",
    "front": r"front|fore",
    "thumb": r"thumb",
    "eye": r"\b[lr]?eye(ball)?\b(?! (lid|brow|lash))",
    "lid": r"lid",
    "lower": r"\b(b|low|lower|bottom|bot|under)\b",
    "end": r"\b(end|top|nub|leaf|tip)\b",
    "extra": r"wing|skirt|cape|cloak|coat|dress|hair|\bear\b|\bik\b|pole|target|twist|roll",
    "left": r"\b(l|left)\b",
    "right": r"\b(r|right)\b",
}


@functools.lru_cache(maxsize=4096)
def hints_of(name: str) -> frozenset[str]:
    words = " ".join(_WORD.findall(name.rpartition(":")[2])).lower()
    return frozenset(hint for hint, pattern in _PATTERNS.items() if re.search(pattern, words))
