import dataclasses, enum

Colour = enum.Enum("Colour", "RED GREEN")

@dataclasses.dataclass(order=True)
class Card:
    rank: int
    colour: Colour

print(max(Card(2, Colour.RED), Card(9, Colour.GREEN)), __name__)
