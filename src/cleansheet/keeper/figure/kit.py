"""The keeper's materials. Each becomes one mesh, so they are few."""

from cleansheet.motion.character import Material

MATERIALS = (
    Material(name="Skin", color=(0.56, 0.31, 0.195, 1.0), roughness=0.62),
    Material(name="Lips", color=(0.42, 0.175, 0.125, 1.0), roughness=0.6),
    Material(name="Hair", color=(0.04, 0.022, 0.013, 1.0), roughness=0.68),
    Material(name="Jersey", color=(0.95, 0.42, 0.012, 1.0), roughness=0.8),
    Material(name="JerseyPattern", color=(0.78, 0.115, 0.012, 1.0), roughness=0.9),
    Material(name="Navy", color=(0.018, 0.03, 0.085, 1.0), roughness=0.8),
    Material(name="White", color=(0.86, 0.86, 0.83, 1.0), roughness=0.7),
    Material(name="Flash", color=(0.01, 0.5, 0.78, 1.0), roughness=0.45),
)
SKIN, LIPS, HAIR, JERSEY, PATTERN, NAVY, WHITE, FLASH = range(len(MATERIALS))
