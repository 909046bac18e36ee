"""What the editor remembers. It lives in the server, so a page that reloads loses nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

from cleansheet.editing.applying import apply_edit
from cleansheet.editing.recipe import Edit, Recipe
from cleansheet.editing.subject import subject_of
from cleansheet.editing.warping import Edited
from cleansheet.motion.clip import Clip

# Sliders act before anything placed by hand, so that what was placed stays put.
_ORDER = ("imitate", "style", "trajectory", "time", "pose", "constraints")


class Session:
    """One clip, its recipe, and the recipes before and after it. An edit that fails changes nothing."""

    def __init__(self, clip: Clip, recipe: Recipe | None = None) -> None:
        self.subject = subject_of(clip)
        self.recipe = Recipe()
        self._drafts = [Edited(self.subject.standard, clip.times)]
        self._undone: list[Recipe] = []
        self._done: list[Recipe] = []
        self._gesture: object = None
        self.selected: int | None = None
        """The index of the edit that is being worked on."""
        self.part = "body"
        """The part of the body whose style is being worked on."""
        self._show(recipe or Recipe())

    @property
    def draft(self) -> Edited:
        """`edited`, on the standard skeleton."""
        return self._drafts[-1]

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def change(self, edits: Sequence[Edit], *, gesture: object = None) -> None:
        """Use these edits. Changes in a row with the same `gesture` are undone together."""
        before, recipe = self.recipe, Recipe(edits)
        if recipe.edits == before.edits:
            return
        self._show(recipe)
        if gesture is None or gesture != self._gesture:
            self._done.append(before)
        self._gesture, self._undone = gesture, []

    def select(self, index: int | None) -> None:
        self.selected = index
        if index is not None and (edit := self.recipe.edits[index])["kind"] in ("style", "imitate"):
            self.part = edit.get("part", "body")

    def replace(self, index: int, edit: Edit) -> None:
        edits = self.recipe.edits
        self.change([*edits[:index], edit, *edits[index + 1 :]])
        self.select(index)

    def delete(self, index: int) -> None:
        self.change(self.recipe.edits[:index] + self.recipe.edits[index + 1 :])
        self.selected = None

    def reorder(self, index: int, by: int) -> None:
        """Have an edit made `by` places later."""
        edits = list(self.recipe.edits)
        place = min(max(index + by, 0), len(edits) - 1)
        edits.insert(place, edits.pop(index))
        self.change(edits)
        self.selected = place

    def options(self, kind: str, part: str = "body") -> Edit:
        """The selected edit if it is of this kind and part of the body, else the last such, or nothing."""
        index = self._find(kind, part)
        return {} if index is None else self.recipe.edits[index]

    def adjust(
        self, kind: str, options: Mapping[str, Any], *, part: str = "body", gesture: object = None
    ) -> None:
        """Set some of `options(kind, part)`, starting that edit if need be."""
        edits, index = list(self.recipe.edits), self._find(kind, part)
        if index is None:
            index = self.place_for(kind)
            edits.insert(index, {"kind": kind} if part == "body" else {"kind": kind, "part": part})
        edits[index] = {**edits[index], **options}
        self.change(edits, gesture=gesture)
        self.selected = index

    def place_for(self, kind: str) -> int:
        """Where in the recipe a new edit of this kind goes: after every edit that it should build on."""
        kinds = _ORDER[: _ORDER.index(kind) + 1]
        return max(
            (index + 1 for index, edit in enumerate(self.recipe.edits) if edit["kind"] in kinds), default=0
        )

    def undo(self) -> None:
        self._step(self._done, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._done)

    def _step(self, source: list[Recipe], into: list[Recipe]) -> None:
        if source:
            into.append(self.recipe)
            self._show(source.pop())
            if len(into[-1].edits) != len(self.recipe.edits):
                self.selected = None
            self._gesture = None

    def _find(self, kind: str, part: str) -> int | None:
        found = [
            index
            for index, edit in enumerate(self.recipe.edits)
            if (edit["kind"], edit.get("part", "body")) == (kind, part) and not edit.get("muted")
        ]
        return self.selected if self.selected in found else max(found, default=None)

    def _show(self, recipe: Recipe) -> None:
        """Carry out `recipe`, from the first edit in which it differs from the present one."""
        drafts, same = self._drafts[:1], True
        for index, edit in enumerate(recipe.edits):
            same = same and self.recipe.edits[index : index + 1] == (edit,)
            drafts.append(self._drafts[index + 1] if same else apply_edit(edit, self.subject, drafts[-1]))
        self.edited = self.subject.carry_back(drafts[-1])
        self.recipe, self._drafts = recipe, drafts
