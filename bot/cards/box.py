"""Rectangles, and cutting them up to lay out a card."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Box:
    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def inset(self, margin: int) -> "Box":
        return Box(self.left + margin, self.top + margin, self.width - 2 * margin, self.height - 2 * margin)

    def cut_left(self, width: int, gap: int = 0) -> tuple["Box", "Box"]:
        """The left `width` pixels, and the rest after a gap."""
        rest = Box(self.left + width + gap, self.top, self.width - width - gap, self.height)
        return Box(self.left, self.top, width, self.height), rest

    def cut_top(self, height: int, gap: int = 0) -> tuple["Box", "Box"]:
        """The top `height` pixels, and the rest after a gap."""
        rest = Box(self.left, self.top + height + gap, self.width, self.height - height - gap)
        return Box(self.left, self.top, self.width, height), rest

    def columns(self, count: int, gap: int = 0) -> list["Box"]:
        width = (self.width - gap * (count - 1)) // count
        return [Box(self.left + index * (width + gap), self.top, width, self.height) for index in range(count)]

    def rows(self, count: int, gap: int = 0) -> list["Box"]:
        height = (self.height - gap * (count - 1)) // count
        return [Box(self.left, self.top + index * (height + gap), self.width, height) for index in range(count)]

    def centred(self, width: int, height: int) -> "Box":
        return Box(self.left + (self.width - width) // 2, self.top + (self.height - height) // 2, width, height)

    def fitted(self, size: tuple[int, int]) -> "Box":
        """The largest box of those proportions in the middle of this one."""
        scale = min(self.width / size[0], self.height / size[1])
        return self.centred(max(round(size[0] * scale), 1), max(round(size[1] * scale), 1))

    def part(self, left: float, top: float, right: float, bottom: float) -> "Box":
        """The part whose edges lie at these shares, from 0 to 1, of this box."""
        x, y = round(left * self.width), round(top * self.height)
        width, height = round(right * self.width) - x, round(bottom * self.height) - y
        return Box(self.left + x, self.top + y, max(width, 1), max(height, 1))
