"""Stands in for a UILayout, which exists only in a window."""

from types import SimpleNamespace
from unittest.mock import Mock

import bpy


class Layout:
    """Holds each call against this Blender's own definitions, with every subpanel open, and keeps what it shows."""

    def __init__(self):
        self.words, self.buttons, self.fields = [], [], []

    def __getattr__(self, name):
        parameters = bpy.types.UILayout.bl_rna.functions[name].parameters

        def call(*arguments, **keywords):
            assert set(keywords) <= set(parameters.keys())
            assert "icon" not in keywords or keywords["icon"] in parameters["icon"].enum_items
            self.words.append(keywords.get("text", ""))
            if name in ("prop", "prop_search"):
                assert arguments[1] in arguments[0].bl_rna.properties or arguments[1][2:-2] in arguments[0]
                self.fields.append(arguments[:2])
            if name == "operator":
                family, operator = arguments[0].split(".")
                assert operator in dir(getattr(bpy.ops, family))
                self.buttons.append((operator, keywords.get("text"), SimpleNamespace()))
                if operator == "add_node":
                    self.buttons[-1][2].settings = Mock()
                return self.buttons[-1][2]
            return (self, self) if name == "panel" else self

        return call
