"""Reads the pivots and boxes of sprites."""

from support.tool import celmill, read_json


def geometry(art="art"):
    """Each sprite's "pivot" as [x, y] and "boxes" as [x, y, w, h], where it has them."""
    celmill(f"build {art} -o geometry --to atlas --atlas all")
    found = {}
    for name, sprite in read_json("geometry/sprites.json")["sprites"].items():
        found[name] = {}
        if "pivot" in sprite:
            found[name]["pivot"] = [sprite["pivot"][key] for key in "xy"]
        if "boxes" in sprite:
            found[name]["boxes"] = {label: [box[key] for key in "xywh"] for label, box in sprite["boxes"].items()}
    return found
