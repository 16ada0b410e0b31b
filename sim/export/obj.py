"""The floor's mesh as Wavefront OBJ, in metres with Y up. Each area is a group and a material."""

from .floor_mesh import PLAIN, FloorMesh, y_up


def obj_bytes(mesh: FloorMesh) -> bytes:
    lines = [f"# Footfall floor for a radius of {mesh.radius:.6g} m. Metres, Y up.", "o Floor"]
    lines += [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in y_up(mesh.vertices).tolist()]
    taken: set[str] = set()
    for name, triangles in mesh.by_area():
        word = _word(PLAIN if name is None else name, taken)
        taken.add(word)
        lines += [f"g {word}", f"usemtl {word}", *(f"f {a} {b} {c}" for a, b, c in (triangles + 1).tolist())]
    return "\n".join([*lines, ""]).encode()


def _word(name: str, taken: set[str]) -> str:
    """The format has no quotes, so whatever would end a name or a line becomes an underscore."""
    word = "".join(letter if letter.isprintable() and letter not in " #\\" else "_" for letter in name)
    while not word or word in taken:
        word += "_"
    return word
