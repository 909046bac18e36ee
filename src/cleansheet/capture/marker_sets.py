"""The marker and keypoint sets that are known, and a user's own."""

from dataclasses import replace

from cleansheet.capture.sites import LOOSE, MarkerSet, Site, key
from cleansheet.errors import InputError
from cleansheet.files import PathLike
from cleansheet.formats.capture.measurements import read_settings
from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h


def _table(*rows: tuple[str, str, Vec, float | Vec]) -> dict[str, Site]:
    """Rows are names, `segment` or `segment>anchor`, offset and doubt. A `*` is a side, given as left."""
    sites = {}
    for names, place, (x, y, z), doubt in rows:
        for side, outward in zip(h.SIDES, h.OUTWARD, strict=True):
            joints = [h.ROLES.index(role) for role in place.replace("*", side).split(">")]
            spread = doubt if isinstance(doubt, tuple) else (doubt, doubt, doubt)
            for name in names.split():
                offset = (x * outward if "*" in name else x, y, z)
                sites[key(name.replace("*", side[0]))] = Site(joints[0], joints[-1], offset, spread)
    return sites


def _numbered(*stems: str) -> str:
    """The names of a cluster's markers."""
    return " ".join(f"{stem}{number}" for stem in stems for number in ("", 1, 2, 3, 4))


_AT = (0.0, 0.0, 0.0)
# A row for each landmark, with its names in the sets of CMU, Plug-in Gait, OpenSim's models, Motive, Qualisys
# and van Sint Jan's atlas. The offsets are our estimates, the marker's own thickness included.
_MARKERS = _table(
    ("*FWT *ASI *ASIS *IAS Waist*Front", "Hips", (0.125, 0.04, 0.085), (0.02, 0.015, 0.015)),
    ("*BWT *PSI *PSIS *IPS", "Hips", (0.05, 0.06, -0.115), 0.015),
    ("Waist*Back", "Hips", (0.08, 0.06, -0.11), (0.03, 0.02, 0.02)),
    ("SACR Sacrum Sacral VSacral S2 WaistBack WaistCBack", "Hips", (0.0, 0.06, -0.12), 0.015),
    ("Waist*", "Hips", (0.17, 0.07, -0.01), 0.03),
    ("*HJC", "Hips>*UpLeg", _AT, 0.01),
    ("C7 CV7", "Spine2>Neck", (0.0, 0.02, -0.07), 0.015),
    ("BackTop SpineTop TV2 SpineThoracic2", "Spine2>Neck", (0.0, -0.03, -0.09), (0.01, 0.03, 0.015)),
    ("CLAV SJN", "Spine2>Neck", (0.0, -0.06, 0.07), 0.015),
    ("*Clavicle", "Spine2>Neck", (0.04, -0.05, 0.06), (0.03, 0.015, 0.015)),
    ("STRN SXS ChestLow", "Spine2", (0.0, -0.07, 0.14), (0.01, 0.04, 0.02)),
    ("Sternum Chest ChestTop", "Spine2", (0.0, 0.04, 0.11), (0.01, 0.07, 0.02)),
    ("T10 TV10", "Spine2", (0.0, -0.08, -0.125), (0.01, 0.04, 0.02)),
    ("T8 TV7", "Spine2", (0.0, -0.02, -0.13), (0.01, 0.04, 0.02)),
    ("*Back Back*", "Spine2", (0.1, -0.05, -0.12), (0.03, 0.05, 0.02)),
    ("RBAC RBAK", "Spine2", (-0.1, 0.05, -0.12), LOOSE),
    ("*FHD *AH *HeadFront", "Head", (0.07, 0.115, 0.085), 0.015),
    ("*BHD *PH *HeadBack", "Head", (0.055, 0.07, -0.07), 0.015),
    ("*Temple", "Head", (0.075, 0.09, 0.04), 0.02),
    ("HeadTop TopHead", "Head", (0.0, 0.21, 0.03), 0.02),
    ("HeadFront", "Head", (0.0, 0.13, 0.11), 0.02),
    ("Head* *Head", "Head", (0.09, 0.11, 0.0), 0.02),
    ("HeadSide", "Head", (0.0, 0.11, 0.0), LOOSE),
    (
        "*SHO *Shoulder *ShoulderTop *ACR *AC *CAJ *Acromion *Acromium",
        "*Shoulder>*Arm",
        (-0.005, 0.06, -0.005),
        0.01,
    ),
    ("*ShoulderBack *PSH", "*Shoulder>*Arm", (-0.02, 0.0, -0.08), 0.03),
    ("*ShoulderFront *ASH", "*Shoulder>*Arm", (-0.01, 0.0, 0.07), 0.03),
    (f"*UPA *Arm *UArmHigh *Bicep *Biceps {_numbered('*UA')}", "*Arm", (0.17, 0.05, 0.0), LOOSE),
    ("*ELB *Elbow *ElbowOut *LElbow *LEL *HLE", "*Arm>*ForeArm", (0.0, 0.045, -0.005), (0.007, 0.01, 0.007)),
    ("*MElbow *ElbowIn *MEL *HME", "*Arm>*ForeArm", (0.0, -0.045, -0.005), 0.01),
    ("*FRM *FRA *Forearm *FArm *FASuperior", "*ForeArm", (0.13, 0.04, 0.0), LOOSE),
    ("*WRA", "*Hand", (-0.01, 0.02, 0.055), (0.007, 0.01, 0.025)),
    ("*WRB", "*Hand", (-0.01, 0.02, -0.055), (0.007, 0.01, 0.025)),
    ("*RSP *WristLat *LWrist *FARadius *WristIn", "*Hand", (-0.01, 0.005, 0.04), 0.01),
    ("*USP *WristMed *MWrist *FAUlna *WristOut", "*Hand", (-0.01, 0.005, -0.04), 0.01),
    ("*Wrist", "*ForeArm>*Hand", _AT, (0.01, 0.025, 0.025)),
    ("*FIN", "*Hand", (0.07, 0.03, 0.005), (0.02, 0.007, 0.01)),
    ("*HM2 *Hand2 *HandIn", "*Hand", (0.075, 0.025, 0.025), (0.02, 0.007, 0.01)),
    ("*HM5 *HL5 *HandOut", "*Hand", (0.07, 0.025, -0.035), (0.02, 0.007, 0.01)),
    (
        "*THI *FTC *ThighUpper *ThighFront *ThighRear *ThighSide *ThighFrontLow "
        + _numbered("*TH", "*Thigh"),
        "*UpLeg",
        (0.08, -0.25, 0.0),
        LOOSE,
    ),
    ("*KNE *Knee *KneeLat *KneeOut *LFC *FLE", "*UpLeg>*Leg", (0.062, 0.0, 0.0), 0.01),
    ("*KNM *MKnee *KneeMed *KneeIn *MFC *FME", "*UpLeg>*Leg", (-0.062, 0.0, 0.0), 0.01),
    (
        "*SHN *TIB *Shin *TTC *FAX *ShankUpper *ShankFront *ShankRear *ShinFrontHigh "
        + _numbered("*TB", "*SH", "*SK"),
        "*Leg",
        (0.06, -0.22, 0.0),
        LOOSE,
    ),
    ("*ANK *Ankle *AnkleLat *AnkleOut *LMAL *FAL", "*Leg>*Foot", (0.048, -0.005, -0.005), 0.007),
    ("*MED *MAnkle *AnkleMed *AnkleIn *MMAL *TAM", "*Leg>*Foot", (-0.048, 0.005, 0.005), 0.007),
    ("*HEE *Heel *HeelBack *CAL *Calc *FCC", "*Foot", (0.0, -0.04, -0.075), 0.01),
    ("*MidfootSup", "*Foot", (0.0, 0.0, 0.08), 0.02),
    ("*MidfootLat", "*Foot", (0.06, -0.04, 0.05), 0.02),
    ("*TOE *FM2 *Forefoot2", "*Foot>*ToeBase", (0.0, 0.02, 0.015), (0.01, 0.007, 0.02)),
    (
        "*MT5 *FM5 *5Meta *ToeLat *ToeOut *Forefoot5 *ForefootOut",
        "*Foot>*ToeBase",
        (0.058, 0.01, -0.035),
        (0.01, 0.007, 0.025),
    ),
    ("*MT1 *FM1 *ToeMed *ToeIn *ForefootIn", "*Foot>*ToeBase", (-0.05, 0.015, 0.0), (0.01, 0.007, 0.025)),
    ("*ToeTip", "*Foot>*ToeBase", (0.0, 0.015, 0.07), (0.015, 0.01, 0.02)),
)
_KEYPOINTS = _table(
    ("MidHip Hip Pelvis", "Hips", (0.0, -0.05, 0.0), (0.005, 0.04, 0.02)),
    ("*Hip", "Hips>*UpLeg", _AT, 0.008),
    ("Neck", "Spine2>Neck", (0.0, -0.05, 0.01), (0.005, 0.04, 0.02)),
    ("Head", "Head", (0.0, 0.08, 0.0), (0.005, 0.08, 0.01)),
    ("HeadTop", "Head", (0.0, 0.19, 0.0), 0.02),
    ("Nose", "Head", (0.0, 0.04, 0.11), 0.01),
    ("*Eye", "Head", (0.033, 0.075, 0.085), 0.01),
    ("*Ear", "Head", (0.075, 0.055, -0.005), 0.01),
    ("*Shoulder", "*Shoulder>*Arm", _AT, 0.008),
    ("*Elbow", "*Arm>*ForeArm", _AT, 0.008),
    ("*Wrist", "*ForeArm>*Hand", _AT, 0.008),
    ("*Index", "*Hand", (0.1, 0.0, 0.035), (0.02, 0.005, 0.005)),
    ("*Pinky", "*Hand", (0.09, 0.0, -0.035), (0.02, 0.005, 0.005)),
    ("*Knee", "*UpLeg>*Leg", _AT, 0.008),
    ("*Ankle", "*Leg>*Foot", _AT, 0.008),
    ("*Heel", "*Foot", (0.0, -0.06, -0.055), 0.01),
    ("*BigToe", "*Foot>*ToeBase", (-0.02, 0.0, 0.05), 0.01),
    ("*SmallToe", "*Foot>*ToeBase", (0.04, 0.0, 0.02), 0.01),
    ("*Toe *FootIndex", "*Foot>*ToeBase", (0.0, 0.0, 0.03), (0.005, 0.005, 0.03)),
)
_JOINTS = {
    key(h.ROLES[joint]): Site(max(int(h.PARENTS[joint]), 0), joint, _AT, (0.003,) * 3)
    for joint in (*h.ARM, *h.FOREARM, *h.HAND, *h.THIGH, *h.SHIN, *h.FOOT, *h.TOE)
} | _table(
    ("Hips", "Hips", _AT, (0.005, 0.04, 0.02)),
    ("Neck", "Spine2>Neck", _AT, (0.005, 0.04, 0.02)),
    ("Head", "Neck>Head", _AT, (0.005, 0.04, 0.01)),
)
KNOWN = (
    MarkerSet("markers", _MARKERS),
    MarkerSet("keypoints", _KEYPOINTS, on_skin=False),
    MarkerSet("joints", _JOINTS, on_skin=False),
    # OpenCap and Pose2Sim infer these from keypoints, and write both in one file.
    MarkerSet("inferred markers", {name + "study": site for name, site in _MARKERS.items()}, on_skin=False),
)
_EXAMPLE = 'Each line should read like Knee_L = "LKNE" or Plate1 = "LeftUpLeg".'


def read_marker_set(path: PathLike) -> MarkerSet:
    """The known markers, and those that a TOML file likens to one, puts on a segment or gives a place."""
    table = read_settings(path, _EXAMPLE)
    if isinstance(table.get("markers"), dict):
        table = table.pop("markers") | table
    segments = {key(role): joint for joint, role in enumerate(h.ROLES[: h.BODY])}
    sites = dict(_MARKERS)
    for name, entry in table.items():
        place = key(str(entry.get("segment") if isinstance(entry, dict) else entry))
        if isinstance(entry, str) and place in _MARKERS and place not in segments:
            sites[key(name)] = _MARKERS[place]
            continue
        if place not in segments:
            raise InputError(
                f"{path}: {name} is {entry!r}, which is no known marker and no segment. "
                f"The segments are {', '.join(h.ROLES[: h.BODY])}."
            )
        site = Site(segments[place], segments[place], _AT, (LOOSE,) * 3)
        match entry:
            case {"at": [int() | float() as x, int() | float() as y, int() | float() as z]} if all(
                abs(value) < 1.0 for value in (x, y, z)
            ):
                site = replace(site, offset=(x, y, z), doubt=(0.02,) * 3)
            case {"at": _}:
                raise InputError(f"{path}: `at` of {name} must be three numbers, in metres from its joint.")
        sites[key(name)] = site
    return MarkerSet(str(path), sites)
