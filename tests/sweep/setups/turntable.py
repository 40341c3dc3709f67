"""Run by Blender: keeps the viewport redrawing, in the shading that SHADING names."""

import os

import bpy


def turn() -> float:
    for area in bpy.context.window_manager.windows[0].screen.areas:
        if area.type == "VIEW_3D":
            area.spaces.active.shading.type = os.environ["SHADING"]
    torus.rotation_euler.x += 0.15
    return 0.2


bpy.context.preferences.view.show_splash = False
bpy.ops.mesh.primitive_torus_add(major_radius=2.5, minor_radius=0.4)
torus = bpy.data.objects["Torus"]
bpy.app.timers.register(turn)
