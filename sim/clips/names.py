"""What a clip's name says of it."""

import re
from typing import NamedTuple

# The first role with a word in the name is the one that is hinted at.
ROLE_WORDS = {
    "SWIM": "swim",
    "CLIMB": "climb ladder",
    "FALL": "death die dying dead fall collapse faint knockout knockdown",
    "JUMP": "jump leap",
    "RUN": "run jog sprint trot canter gallop",
    "WALK": "walk stroll stride strut amble march",
    "SIT": "sit seated",
    "HANDSHAKE": "handshake shakehand handshaking",
    "PHONE": "phone call cellphone",
    "WAVE": "wave greet hello goodbye",
    "CLAP": "clap applaud applause",
    "CHEER": "cheer victory celebrate celebration hooray",
    "DISMAY": "dismay despair disappointed defeat",
    "DRINK": "drink sip",
    "SMOKE": "smoke cigarette",
    "READ": "read",
    "EAT": "eat graze feed",
    "CHEW": "chew ruminate cud",
    "PHOTO": "photo photograph",
    "POINT": "point present",
    "SORRY": "sorry apology apologize apologise",
    "SCOLD": "scold complain",
    "PICK_UP": "pickup pick gather",
    "GUARD": "guard",
    "BLOW": "punch jab slap uppercut",
    "HIT": "hit flinch hitreact",
    "TALK": "talk speak chat conversation argue explain",
    "IDLE": "idle stand breathe wait rest survey sway",
}
# A manner, a load or a place that not everybody in a crowd should have.
SPECIAL_WORDS = """
    aim angry armed attack axe back backward bow block box carry cast combat confused crawl crouch crutch dance defend
    dizzy dodge drag drive drunk fight flip floor fly ground gun hurt injured jack kick kneel lay levitate lie limp
    lying magic meditate melee ninja anime pistol pose prone pull push ranged reload reverse ride rifle roll shield
    shiver shoot side sidestep sleep slide sneak spear spell spellcast stair stealth strafe stumble sword throw
    tired torch tpose weapon wounded zombie bwd
"""
# A way into or out of something, which a longer take may hold besides the thing itself.
PASSING_WORDS = "begin end enter exit land pivot start stop to turn"
WAY_WORDS = "down left right up"  # they say as much of a stand, a seat or a gait, but not of a gesture
PLAIN_WORDS = "ahead default forward fwd in neutral normal place"
EMPTY_WORDS = """
    action anim animation armature base baselayer bvh cap clip com cycle fbx female layer loop male mixamo mocap motion
    new rig scene stack subject take track trial unreal untitled
"""


class Hint(NamedTuple):
    role: str  # or nothing
    special: str  # the word that sets it apart, if any
    is_passing: bool
    is_plain: bool  # the name says nothing but its role, if that


def hint_of(name: str) -> Hint:
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+", own_part(name))]
    pairs = {"unarmed melee": "unarmed", "shake hand": "handshake", "shaking hand": "handshake", "pick up": "pickup"}
    text = " ".join(words)
    for pair, word in pairs.items():
        text = text.replace(pair, word)
    words = text.split()
    role = next((role for role, stems in ROLE_WORDS.items() if _found(words, stems)), "")
    harmless = {"BLOW": "attack box fight melee", "FALL": "back backward ground floor", "HIT": "side"}.get(role, "")
    special = _found([word for word in words if not _found([word], harmless)], SPECIAL_WORDS)
    plain = f"{EMPTY_WORDS} {PLAIN_WORDS} {ROLE_WORDS.get(role, '')}"
    is_plain = all(len(word) < 3 or _found([word], plain) for word in words)
    passing = f"{PASSING_WORDS} {WAY_WORDS}" if role in ("", "IDLE", "SIT", "WALK", "RUN", "JUMP") else PASSING_WORDS
    return Hint(role, special, bool(_found(words, passing)), is_plain)


def own_part(name: str) -> str:
    """Importers put the rig's name before a bar, and a layer's after another."""
    return name.partition("|")[2] or name


def _found(words: list[str], stems: str) -> str:
    """The first word that is a form of one of the stems."""
    wanted = set(stems.split())
    for word in words:
        root = re.sub("(ing|ed|s)$", "", word)
        if wanted & ({word, root, root + "e", re.sub(r"(.)\1$", r"\1", root)} if root != word else {word}):
            return word
    return ""
