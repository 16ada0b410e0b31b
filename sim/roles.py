"""What a clip is for. An agent that is to do one of these plays a clip of that role."""

ROLES = (  # a .blend keeps a role by its place here, so new ones go last
    ("IDLE", "Idle", "Standing with nothing to do"),
    ("WALK", "Walk", "Straight travel with a foot always on the ground"),
    ("RUN", "Run", "Straight travel at a jog, trot, run or gallop"),
    ("TALK", "Talk", "Speaking, with gestures"),
    ("PHONE", "Phone", "Holding a phone to the ear"),
    ("WAVE", "Wave", "Waving a hand"),
    ("CLAP", "Clap", "Applauding"),
    ("CHEER", "Cheer", "Cheering with raised arms"),
    ("DISMAY", "Dismay", "Despairing, with the hands at the head"),
    ("HANDS_UP", "Hands Up", "Throwing both arms up once, as in a stadium's wave"),
    ("DRINK", "Drink", "Drinking from a cup, or as an animal does"),
    ("SMOKE", "Smoke", "Smoking a cigarette"),
    ("READ", "Read", "Reading a book"),
    ("EAT", "Eat", "Eating or grazing"),
    ("PHOTO", "Photo", "Taking a photograph"),
    ("POINT", "Point", "Pointing something out, and presenting it"),
    ("SORRY", "Sorry", "Raising a hand in apology"),
    ("SCOLD", "Scold", "Telling someone off, with cross gestures"),
    ("SIT", "Sit", "Seated on a chair throughout"),
    ("PICK_UP", "Pick Up", "Bending to take something, and rising"),
    ("HANDSHAKE", "Handshake", "One side of a handshake"),
    ("GUARD", "Guard", "Ready to fight, between blows"),
    ("BLOW", "Blow", "Striking someone who stands ahead"),
    ("HIT", "Hit", "Taking a blow from ahead"),
    ("FALL", "Fall", "From standing to lying on the ground"),
    ("CLIMB", "Climb", "Going up a ladder"),
    ("JUMP", "Jump", "A take-off, a flight and a landing"),
    ("SWIM", "Swim", "Swimming ahead"),
    ("OTHER", "Other", "Played only where it is asked for by name"),
    ("CHEW", "Chew", "An animal chewing the cud"),
)
GAIT_ROLES = ("WALK", "RUN")
FEEDING_ROLES = ("EAT", "DRINK", "CHEW")  # a quadruped plays them, with or without a clip
PEAK_ROLES = ("PICK_UP", "HANDSHAKE", "BLOW", "HIT", "FALL", "JUMP")  # played once, with a moment that matters
