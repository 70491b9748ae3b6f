"""What every screen owes to every child: nothing serious for axe-core, and targets for fingers."""

from axe_playwright_python.sync_playwright import Axe

SIZES = {
    "projector": (1920, 1080),
    "laptop": (1280, 600),
    "tablet": (768, 1024),
    "phone": (390, 800),
}
_SMALL_TARGETS = """() => {
  const parts = "button, input, select, textarea, summary, a[href], [role=button]";
  return [...document.querySelectorAll(parts)]
    .map((part) => [part, (part.closest("label") ?? part).getBoundingClientRect()])
    .filter(([part, box]) => part.checkVisibility() && Math.min(box.width, box.height) < 43.5)
    .map(([part, { width, height }]) => `${part.outerHTML.slice(0, 120)} is ${width} x ${height}`);
}"""


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    return [
        f"{each['id']}: {node['html'][:120]}"
        for each in found
        for node in each["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


def small_targets(page):
    return page.evaluate(_SMALL_TARGETS)
