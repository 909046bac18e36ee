"""The humanoid map of a VRM file, version 0.x or 1.0."""

from cleansheet.formats.gltf.document import Item
from cleansheet.motion import humanoid as h

_TRUNK = {"hips": "Hips", "spine": "Spine", "chest": "Spine1", "upperChest": "Spine2"}
_TRUNK |= {"neck": "Neck", "head": "Head"}
_LIMBS = {"Shoulder": "Shoulder", "UpperArm": "Arm", "LowerArm": "ForeArm", "Hand": "Hand"}
_LIMBS |= {"UpperLeg": "UpLeg", "LowerLeg": "Leg", "Foot": "Foot", "Toes": "ToeBase"}
_PHALANGES = ("Proximal", "Intermediate", "Distal")
_THUMB = ("Metacarpal", "Proximal", "Distal")  # Since 1.0. Before, it was named like a finger.


def vrm_nodes(document: Item) -> dict[str, int]:
    """The node that plays each role. Empty unless the document is VRM."""
    extensions = document.child("extensions")
    if "VRMC_vrm" in extensions:
        table = extensions.child("VRMC_vrm").child("humanoid").child("humanBones")
        bones, thumb = {name: table.child(name) for name in table.fields}, _THUMB
    else:
        listed = extensions.child("VRM").child("humanoid").children("humanBones")
        bones, thumb = {bone.get("bone", str, ""): bone for bone in listed}, _PHALANGES
    roles = dict(_TRUNK)
    for side in h.SIDES:
        roles |= {side.lower() + bone: side + role for bone, role in _LIMBS.items()}
        for finger in h.FINGERS:
            stem = side.lower() + finger.replace("Pinky", "Little")
            for number, bone in enumerate(thumb if finger == "Thumb" else _PHALANGES, 1):
                roles[stem + bone] = f"{side}Hand{finger}{number}"
    # Exporters of 0.x list a bone that is missing with the node -1.
    used = {name: bone for name, bone in bones.items() if name in roles and bone.get("node", int, -1) >= 0}
    if "upperChest" not in used:
        roles["chest"] = "Spine2"
    return {roles[name]: bone.index("node", "nodes") for name, bone in used.items()}
