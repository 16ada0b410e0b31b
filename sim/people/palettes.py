"""The parts of a built-in person, their colors in sRGB, and the decks from which colors are dealt."""

SKINS = {
    "Fair": "E8BFA6", "Light": "DDAA8A", "Golden": "CF9C70", "Olive": "B8865E", "Tan": "9C6A46", "Brown": "784C32",
    "Deep": "543424",
}  # fmt: skip
LIPS = {
    "Fair": "CC8B82", "Light": "C07C70", "Golden": "B57260", "Olive": "A0634F", "Tan": "854E3D", "Brown": "653A2E",
    "Deep": "4B2923",
}  # fmt: skip
HAIRS = {
    "Black": "1A1615", "Dark": "33231A", "Brown": "573923", "Auburn": "74371D", "Fawn": "85653F", "Blond": "B8945A",
    "Steel": "6F6D6B", "Gray": "9C9995", "White": "CFCCC5",
}  # fmt: skip
IRISES = {"Brown": "4A2A16", "Hazel": "6B5527", "Green": "4E6B48", "Blue": "4A6F94"}
CLOTHS = {
    "White": "E4E1DA", "Cream": "DDD0B4", "Stone": "B5AE9F", "Gray": "85878B", "Slate": "566070", "Charcoal": "3C3D43",
    "Black": "202023", "Navy": "232F4B", "Indigo": "2C3B58", "Denim": "48638A", "Faded": "7A93B0", "Sky": "9DBBD8",
    "Blue": "35609B", "Teal": "2B6F73", "Sage": "8A9C80", "Forest": "33513A", "Olive": "5F633F", "Khaki": "A08E6C",
    "Camel": "AD8558", "Brown": "553E2C", "Mustard": "C79A38", "Rust": "A85530", "Red": "A32F2E", "Wine": "642536",
    "Coral": "D9755F", "Rose": "D39A9D", "Lilac": "9D8DB5", "Plum": "59406B", "Orange": "F06A1A", "Lime": "C9D92B",
}  # fmt: skip
LEATHERS = {
    "Black": "1B1B1C", "Brown": "4B2F1D", "Tan": "8F6238", "White": "D5D3CD", "Gray": "6B6C70", "Navy": "28344F",
    "Red": "922B2A",
}  # fmt: skip
# Eyes, soles, laces, buttons and the like share "white" and "dark". "trim" is a second garment, or a tie, cap or belt.
PALETTES = {
    "skin": SKINS, "lips": LIPS, "iris": IRISES, "white": {"Plain": "E6E3DC"}, "dark": {"Plain": "171312"},
    "hair": HAIRS, "top": CLOTHS, "trim": CLOTHS, "bottom": CLOTHS, "shoes": LEATHERS,
}  # fmt: skip
PARTS = tuple(PALETTES)

# A color is as common as it is repeated.
DECKS = {
    "skin": "Fair Fair Fair Light Light Light Light Golden Golden Golden Olive Olive Olive Tan Tan Brown Brown Deep",
    "iris": "Brown Brown Hazel Green Blue Blue",
    "hair": "Black Black Black Dark Dark Dark Brown Brown Brown Auburn Fawn Fawn Blond Blond",
    "dark hair": "Black Black Dark Dark Brown",
    "graying hair": "Black Dark Dark Brown Brown Fawn Steel",
    "gray hair": "Steel Gray Gray White White",
    "casual": "White White Black Black Gray Gray Navy Navy Slate Sky Blue Teal Sage Forest Olive Mustard Rust Red Wine",
    "bright": "White Sky Blue Teal Mustard Red Coral Navy Forest",
    "soft": "Cream Sky Navy Teal Sage Mustard Rust Red Wine Coral Rose Lilac Plum Black Forest Blue",
    "pale": "White White Cream Sky Stone Rose",
    "plain": "White Cream Gray Charcoal Black Navy",
    "suit": "Navy Navy Navy Charcoal Charcoal Charcoal Black Slate Slate Gray Brown",
    "tie": "Red Wine Wine Blue Teal Mustard Plum Forest",
    "coat": "Camel Camel Camel Black Black Navy Charcoal Gray Stone Olive Wine Red Forest",
    "jacket": "Denim Denim Faded Black Black Olive Brown Rust Wine",
    "knit": "Camel Brown Forest Olive Wine Navy Slate Gray Rust Teal",
    "safety": "Orange Orange Lime",
    "work": "Navy Charcoal Gray Slate Denim Forest Wine",
    "belt": "Brown Black Camel Cream",
    "jeans": "Indigo Indigo Indigo Denim Denim Faded Black Black Charcoal Khaki Olive",
    "slacks": "Charcoal Charcoal Black Navy Gray Khaki Stone Brown",
    "dark": "Black Black Charcoal Navy Indigo",
    "sneakers": "White White Black Black Gray Navy Red",
    "leather": "Black Black Black Brown Brown Tan",
    "boots": "Tan Tan Brown Black",
}
DARK_SKINS = ("Tan", "Brown", "Deep")
FAIR_COLORS = {"hair": ("Brown", "Auburn", "Fawn", "Blond"), "iris": ("Green", "Blue")}  # not dealt with dark skin
