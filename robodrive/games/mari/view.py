"""MARI on Mars in a frame."""

from robodrive.render.page.view import View


class MariView(View):
    turn_noun = "cycle"


PART = MariView()
