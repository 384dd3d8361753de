"""Drives an exercise's editor, or the scratchpad's."""

_HOLDS = """([editor, code]) =>
  [...editor.querySelectorAll(".cm-line")].map((line) => line.textContent).join("\\n") === code"""


class Pad:
    def __init__(self, site, element):
        self.site, self.page, self.element = site, site.page, element
        self.editor = element.locator(".cm-content")

    @classmethod
    def exercise(cls, site, name):
        element = site.page.locator(f'[data-exercise="exercise-{name}"]')
        element.evaluate("element => element.scrollIntoView()")
        return cls(site, element)

    @classmethod
    def scratch(cls, site):
        site.page.get_by_text("Python scratchpad").click()
        return cls(site, site.page.locator(".scratch"))

    @property
    def code(self):
        self.editor.wait_for()
        return "\n".join(self.editor.locator(".cm-line").all_text_contents())

    def text(self, selector):
        return self.element.locator(selector).inner_text()

    def button(self, label):
        return self.element.get_by_role("button", name=label, exact=True)

    def write(self, code):
        """Replace the code, as by pasting."""
        self.editor.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)
        self.page.wait_for_function(_HOLDS, arg=[self.editor.element_handle(), code])
        return self

    def press(self, label):
        """Press Run, Check or Stop, and return the verdict."""
        self.button(label).click()
        self.site.settle()
        return self.text(".verdict")

    def curves(self):
        """The y values of each line in the plot: the reference's, and then the student's."""
        return self.element.locator(".exercise-plot").evaluate(
            """element => element.figure.plots.view("result").model.renderers
              .filter((r) => r.visible && r.glyph.type === "Line").map((r) => [...r.data_source.get("y")])"""
        )

    def download(self, label):
        with self.page.expect_download() as saving:
            self.button(label).click()
        return saving.value.path().read_text("utf-8")
